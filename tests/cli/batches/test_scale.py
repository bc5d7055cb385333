"""Programs too large for the behaviour tests, which also run with a collection on every allocation."""

import subprocess
import time
from pathlib import Path

from harness import FathomTest

DEPTH_BENCHMARKS = Path(__file__).resolve().parents[3] / "benchmarks/depth"

ASYNCIO_PROGRAM = """
import asyncio

async def produce(queue):
    for number in range(3):
        await asyncio.sleep(0.001)
        await queue.put(number)

async def main():
    queue = asyncio.Queue(1)
    producer = asyncio.create_task(produce(queue))
    print([await queue.get() for _ in range(3)], await asyncio.to_thread(sum, [1, 2]), await producer)
    try:
        await asyncio.wait_for(asyncio.Event().wait(), 0.001)
    except TimeoutError:
        print("timed out")

asyncio.run(main())
"""


class DepthTest(FathomTest):
    def test_ten_million_frames(self) -> None:
        for name, printed in {"plain_frames": "10000000", "unmatched_handlers": "bottom"}.items():
            with self.subTest(name):
                program = DEPTH_BENCHMARKS / f"{name}.py"
                self.assertEqual(self.output("--memory-limit", "1G", program, "10000000"), printed)

    def test_asyncio(self) -> None:
        self.assertEqual(self.output("-c", ASYNCIO_PROGRAM), "[0, 1, 2] 3 None\ntimed out")


class SteadyCountTest(FathomTest):
    def test_steps_do_not_depend_on_how_input_arrives(self) -> None:
        text = "".join(f"line {number} \N{SNOWMAN} {'x' * number}\n" for number in range(200)).encode()
        for reading in ["sum(map(len, sys.stdin))", "sys.stdin.read()", "list(sys.stdin.buffer)"]:
            counts = set()
            for piece in (len(text), 997):
                process = self.start("-c", f"import sys; {reading}; sys.stdin.buffer.read()", stdin=subprocess.PIPE)
                assert process.stdin is not None
                for start in range(0, len(text), piece):
                    process.stdin.write(text[start : start + piece])
                    process.stdin.flush()
                    time.sleep(0.002)
                counts.add(self.finish(process).report["steps"])
            with self.subTest(reading):
                self.assertEqual(len(counts), 1)


class LargeSourceTest(FathomTest):
    def steps_of(self, source: str, printed: str) -> int:
        run = self.fathom(self.write("large.py", source))
        self.assertEqual(run.stdout, printed)
        return int(run.report["steps"])

    def test_ten_times_the_source_takes_ten_times_the_steps(self) -> None:
        programs = {
            "statements": ("x = 0\n", "x += 1\n", "print(x)", 10_000),
            "statements in a function": ("def f(x):\n", " if x >= 0: x += 1\n", " return x\nprint(f(0))", 10_000),
            "list literal": ("print(len([", "123456789,", "]))", 100_000),
            "string literal": ("print(len('", "aaaaaaaaaa", "') // 10)", 100_000),
            "adjacent strings": ("print(len(", "'a' ", "))", 10_000),
        }
        for name, (start, part, end, count) in programs.items():
            with self.subTest(name):
                small, large = (self.steps_of(start + part * n + end, f"{n}\n") for n in (count, 10 * count))
                self.assertLess(large, 12 * small)

    def test_source_past_the_limits_is_refused(self) -> None:
        sources = {
            "(" * 100_000 + ")" * 100_000: "SyntaxError",
            "".join(" " * depth + "if 1:\n" for depth in range(200)) + " " * 200 + "pass": "IndentationError",
            "".join(f"{' ' * n}try: f()\n{' ' * n}finally:\n" for n in range(18)) + " " * 18 + "pass": "SyntaxError",
            "x" + ".y" * 100_000: "RecursionError",
            "-" * 100_000 + "x": "RecursionError",
            "lambda: " * 100_000 + "0": "RecursionError",
        }
        for source, error in sources.items():
            with self.subTest(source[:20]):
                self.assertEqual(self.fathom(self.write("deep.py", source)).report["exception"]["type"], error)
