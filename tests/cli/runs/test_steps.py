"""Steps repeat, and measure work."""

from harness import FathomTest

# When its finalizers run depends on what the collector takes for a reference.
FINALIZERS_AND_THREADS = """
import asyncio, pickle, random, threading, weakref
class Mortal:
    def __del__(self): sum(range(9))
sorted({Mortal() for _ in range(3000)}, key=id)
async def work(): await asyncio.sleep(0); return Mortal()
async def main(): await asyncio.wait([asyncio.create_task(work()) for _ in range(2000)])
asyncio.run(main())
known = weakref.WeakValueDictionary()
def churn():
    for number in range(10_000):
        known[number] = mortal = Mortal()
        pickle.dumps([mortal, {random.random()}]), str(number * 10**30)
threads = [threading.Thread(target=churn) for _ in range(3)]
[each.start() for each in threads], [each.join() for each in threads]
def generate():
    try: yield [0] * 300
    finally: sum(range(5))
for _ in range(30_000): next(generate())
"""


class StepTest(FathomTest):
    def steps(self, program: str, *options: str) -> int:
        run = self.fathom("--seed", "1", *options, "-c", program)
        self.assertEqual((run.code, run.stderr), (0, ""))
        return int(run.report["steps"])

    def test_steps_repeat(self) -> None:
        counts = {self.steps(FINALIZERS_AND_THREADS, "--time-limit", str(100 + number)) for number in range(12)}
        self.assertEqual(len(counts), 1)

    def test_unrolling_hides_little_work(self) -> None:
        bodies = ["x += i", "x = (x * 3 + 1) % 1009", "if i: x += 1", "x += 1\n  while x < 0: pass"]
        for body in [*bodies, "x += 1\n  for _ in (): pass"]:
            with self.subTest(body):
                rolled, unrolled = (
                    self.steps(f"def f(x):\n for i in range({100_000 // copies}):\n" + f"  {body}\n" * copies + "f(0)")
                    for copies in (1, 50)
                )
                self.assertTrue(rolled / 4 < unrolled < rolled * 4, (rolled, unrolled))

    def test_what_precedes_a_loop_is_not_counted_at_each_turn(self) -> None:
        for loop in "while x < 100_000: x += 1", "for i in range(100_000): x += 1":
            for length in range(40):
                program = "def f(x):\n" + " x += 0\n" * length + f" {loop}\nf(0)"
                self.assertLess(self.steps(program), 105_000, program)

    def test_threads_do_not_switch_in_a_long_run(self) -> None:
        program = (
            "import threading\ntotal = 0\ndef add():\n global total\n for _ in range(20_000):\n" + "  total += 1\n" * 23
        ) + (
            "threads = [threading.Thread(target=add) for _ in range(3)]\n"
            "[each.start() for each in threads], [each.join() for each in threads]\nprint(total)"
        )
        self.assertEqual(self.output("-c", program), str(3 * 20_000 * 23))

    def test_work_on_error_paths_counts(self) -> None:
        cases = {
            "text = ' ' * 10**6 + '1'": "eval(text)",
            "classes = (KeyError,) * 10**5 + (ZeroDivisionError,)": "try: 1 / 0\n  except classes: pass",
            "import pickle; data = b'V' + b'x' * 10**6": "pickle.loads(data)",
            "end = 1 << 10**7; numbers = range(end)": "numbers[end]",
            "import re; data = bytearray(10**6)": "re.sub(b'a', data, 1)",
            "import pyexpat; names = ' '.join(f'a{n} ID #IMPLIED' for n in range(20_000))": (
                "pyexpat.ParserCreate().Parse(f'<!DOCTYPE a [<!ATTLIST a {names}>]><a/>')"
            ),
        }
        for setting, statement in cases.items():
            with self.subTest(statement):
                once, twice = (
                    self.steps(f"{setting}\nfor _ in range({turns}):\n try:\n  {statement}\n except Exception: pass")
                    for turns in (1, 2)
                )
                self.assertGreater(twice - once, 2_000_000 if "expat" in statement else 10_000)

    def test_room_that_is_never_filled_counts(self) -> None:
        setting = (
            "import itertools\nclass Empty:\n def __iter__(self): return iter(())\n"
            " def __length_hint__(self): return 10**6\n"
        )
        for statement in "list(Empty())", "list(itertools.batched([1], 10**6))":
            with self.subTest(statement):
                self.assertGreater(self.steps(setting + statement) - self.steps(setting), 100_000)
