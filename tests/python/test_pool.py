"""Jobs and their results, through a Pool."""

import itertools
import json
import math
import pickle
import subprocess
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any

from package_harness import ENDLESS, TIMEOUT, PackageTest, is_busy, wait_until

import fathom

JOBS: list[dict[str, Any]] = [
    {"id": 1, "meta": {"a": [1]}, "code": "print(input() * 2)", "stdin": "ab", "expected_stdout": "abab"},
    {"code": "import numpy"},
    {"code": "raise SystemExit(3)"},
    {"code": ENDLESS, "limits": {"steps": 1000}},
    {
        "code": "def f(x): return (x, None)",
        "tests": [{"call": "f", "args": [1], "expected": [1, None]}, {"code": "1/0"}],
    },
    {"code": "", "stop_on_failure": True, "tests": [{"expected_stdout": "x"}, {"expected_stdout": ""}]},
    {"code": "open('b', 'wb').write(b'\\xff')", "files": {"a": "é"}, "fetch_files": ["a", "b", "c"]},
    {"code": "def f():\n try: f()\n except RecursionError: f()\nf()", "profile": "cpython3.9"},
    {"code": 5},
]


def without_measurements(record: dict[str, Any]) -> dict[str, Any]:
    kept = {key: value for key, value in record.items() if key not in ("digest", "cpu_seconds", "peak_memory")}
    return kept | ({"tests": [without_measurements(test) for test in kept["tests"]]} if "tests" in kept else {})


class Running(PackageTest):
    def test_run(self) -> None:
        result = fathom.run("print(input())", stdin="hi", time_limit=1)
        self.assertEqual((result.status, result.stdout, result.ok, result.passed), ("ok", "hi\n", True, None))
        self.assertEqual(pickle.loads(pickle.dumps(result)), result)

    def test_a_failure_is_a_result(self) -> None:
        result = fathom.run("\n{}['k']")
        self.assertEqual(result.exception, fathom.ExceptionInfo("KeyError", "'k'", 2))
        self.assertEqual(fathom.run(ENDLESS, time_limit=0.05).status, "time_limit")
        self.assertEqual(fathom.run(ENDLESS, step_limit=1e4, time_limit=math.inf).status, "step_limit")
        self.assertEqual(fathom.run("x = [0] * 10**7", memory_limit="16M").status, "memory_limit")

    def test_results_are_those_of_a_batch(self) -> None:
        lines = "".join(json.dumps(job) + "\n" for job in JOBS)
        batch = subprocess.run([fathom.binary_path(), "batch"], input=lines, capture_output=True, text=True, check=True)
        results = list(self.make_pool().map(JOBS))
        self.assertEqual(
            [without_measurements(result.to_dict()) for result in results],
            [without_measurements(json.loads(line)) for line in batch.stdout.splitlines()],
        )
        self.assertEqual({key for result in results for key in vars(result)} - {*fathom.Result.__annotations__}, set())
        self.assertEqual(results[6].files, {"a": "é", "b": b"\xff", "c": None})
        self.assertEqual([test.status for test in results[5].tests or []], ["ok", "skipped"])

    def test_bytes_and_labels(self) -> None:
        label = object()
        code = "import sys; print(sys.stdin.buffer.read(), open('f', 'rb').read())"
        result = fathom.run(code, stdin=b"\xff", files={"f": b"\x00\xfe"}, meta=label)
        self.assertEqual(result.stdout, "b'\\xff' b'\\x00\\xfe'\n")
        self.assertIs(result.meta, label)

    def test_long_numbers_that_a_call_returns(self) -> None:
        tests = [{"call": "f", "args": [digits]} for digits in (5000, 200_000)]
        first, second = fathom.run("def f(n): return -10**n", tests=tests).tests or []
        self.assertTrue(first.value == -(10**5000))
        self.assertEqual(second.value, fathom.Repr("int", "-1" + "0" * 200_000))

    def test_large_input_and_output(self) -> None:
        text = "é" * 3_000_000
        self.assertTrue(fathom.run("print(end=input())", stdin=text).stdout == text)

    def test_options_of_a_pool(self) -> None:
        folder = self.make_folder()
        (folder / "helper.py").write_text("answer = 42")
        pool = self.make_pool(path=folder, preload="helper", env={"A": "b=c"}, prelude="import os", step_limit=10**5)
        self.assertEqual(pool.run("import helper; print(helper.answer, os.environ['A'])").stdout, "42 b=c\n")
        self.assertEqual(pool.run(ENDLESS).status, "step_limit")
        self.assertEqual(pool.run({"code": ENDLESS, "limits": {"steps": 7}}, step_limit=9).steps // 1000, 0)
        self.assertEqual(pool.session().run("import helper; helper.answer, os.environ['A']").value, (42, "b=c"))

    def test_grants(self) -> None:
        folder = self.make_folder()
        code = f"open({str(folder / 'f')!r}, 'w').write('x')"
        self.assertIn("PermissionError", fathom.run(code, allow_read=[folder]).stderr)
        self.assertTrue(fathom.run(code, allow_write=folder).ok)
        self.assertEqual((folder / "f").read_text(), "x")

    def test_files_may_be_named_by_paths(self) -> None:
        files: Any = {Path("a"): "text"}
        self.assertEqual(fathom.run("print(open('a').read())", files=files).stdout, "text\n")

    def test_misuse_raises(self) -> None:
        self.assertRaisesRegex(TypeError, "env must map strings", self.make_pool, env={"a": 1})
        self.assertRaisesRegex(fathom.UsageError, "env cannot hold 'a=b'", self.make_pool, env={"a=b": ""})
        wrong: list[tuple[Any, dict[str, Any], type[Exception], str]] = [
            ("", {"time_limit": -1}, fathom.UsageError, "^time_limit needs a positive number"),
            ("", {"timeout": 1}, TypeError, "unknown option 'timeout'"),
            ("", {"allow_read": "/nowhere"}, fathom.UsageError, "^allow_read needs a folder that exists"),
            ("", {"preload": "numpy"}, fathom.UsageError, "numpy"),
            (b"", {}, TypeError, "a str or a dict"),
            ({"code": "", "tests": [{"call": "f", "args": [{1}]}]}, {}, TypeError, "args_literal"),
        ]
        for job, options, error, message in wrong:
            with self.subTest(message), self.assertRaisesRegex(error, message):
                fathom.run(job, **options)
        with self.assertRaisesRegex(fathom.UsageError, "^workers needs"):
            fathom.Pool(0)
        self.assertRaisesRegex(TypeError, "many jobs", self.make_pool().map, {"code": ""})

    def test_jit_changes_no_result(self) -> None:
        program = "print(sum(i * i for i in range(50000)))"
        choices: list[bool | str] = [True, False, "eager,exits=1"]
        results = []
        for jit in choices:
            pool = self.make_pool(1, jit=jit)
            with pool.session() as session:
                results.append([(each.stdout, each.steps) for each in (pool.run(program), session.run(program))])
        self.assertEqual(results, [results[0]] * 3)
        self.assertRaisesRegex(fathom.UsageError, "^jit needs eager", fathom.Pool, jit="fast")

    def test_threads_share_a_pool(self) -> None:
        pool = self.make_pool()
        with ThreadPoolExecutor(8) as threads:
            texts = [str(number) * 40_000 for number in range(10, 50)]
            results = threads.map(lambda text: pool.run("print(end=input())", stdin=text), texts)
            self.assertTrue([result.stdout for result in results] == texts)


class Submitting(PackageTest):
    def test_leaving_the_block_waits(self) -> None:
        with fathom.Pool(1) as pool:
            futures = [pool.submit(f"import time; time.sleep(0.02); print({number})") for number in range(3)]
        self.assertEqual([future.result(0).stdout for future in futures], ["0\n", "1\n", "2\n"])

    def test_cancelling_stops_a_job(self) -> None:
        pool = self.make_pool(1)
        running, waiting = (pool.submit(ENDLESS, time_limit="none") for _ in range(2))
        wait_until(lambda: is_busy(pool))
        self.assertTrue(waiting.cancel() and running.cancel())
        self.assertEqual(wait([running, waiting], TIMEOUT).not_done, set())
        self.assertEqual(pool.submit("print(1)").result(TIMEOUT).stdout, "1\n")

    def test_closing_stops_every_job(self) -> None:
        pool = self.make_pool(1)
        futures = [pool.submit(ENDLESS, time_limit="none") for _ in range(2)]
        pool.close()
        for future in futures:
            self.assertIsInstance(future.exception(0), fathom.PoolClosed)
        for call in (pool.run, pool.submit, pool.map):
            self.assertRaises(fathom.PoolClosed, call, "")
        self.assertRaises(fathom.PoolClosed, pool.session)


class Mapping(PackageTest):
    def test_order(self) -> None:
        jobs = [{"id": number, "code": f"import time; time.sleep({0.1 * (number == 0)})"} for number in range(50)]
        self.assertEqual([result.id for result in self.make_pool().map(jobs)], list(range(50)))

    def test_it_is_lazy(self) -> None:
        numbers = itertools.count()
        results = self.make_pool(1).map(f"print({number})" for number in numbers)
        self.assertEqual(next(numbers), 0)
        self.assertEqual([result.stdout for result in itertools.islice(results, 2)], ["1\n", "2\n"])
        self.assertLess(next(numbers), 30)

    def test_results_behind_a_slow_job_are_bounded(self) -> None:
        numbers = itertools.count()
        jobs = ("import time; time.sleep(1)" if number == 0 else "print('x' * 10**7)" for number in numbers)
        next(self.make_pool().map(jobs))
        self.assertLess(next(numbers), 20)

    def test_dropping_it_stops_its_jobs(self) -> None:
        pool = self.make_pool(1)
        for _ in pool.map(itertools.chain([""], itertools.repeat(ENDLESS)), time_limit="none"):
            break
        self.assertTrue(pool.submit("").result(TIMEOUT).ok)

    def test_an_error_in_the_jobs_comes_in_its_turn(self) -> None:
        def jobs() -> Iterator[str]:
            yield "print(1)"
            raise OSError("no more")

        results = self.make_pool().map(jobs())
        self.assertEqual(next(results).stdout, "1\n")
        self.assertRaisesRegex(OSError, "no more", next, results)

    def test_closing_the_pool_ends_it(self) -> None:
        pool = self.make_pool(1)
        results = pool.map([ENDLESS], time_limit="none")
        threading.Timer(0.05, pool.close).start()
        self.assertRaises(fathom.PoolClosed, list, results)
