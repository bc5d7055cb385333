"""What passes, and what does not."""

from typing import Any

from batch_harness import BatchTest, Record

IDENTITY = "def f(value): return value"


class JudgingTest(BatchTest):
    def assert_verdicts(self, cases: list[tuple[Record, bool]]) -> None:
        for (job, verdict), result in zip(cases, self.batch(job for job, _ in cases), strict=True):
            with self.subTest(job):
                self.assertNotIn(result["status"], ("invalid_job", "internal_error"), result)
                self.assertIs(result["passed"], verdict, result)

    def test_outputs(self) -> None:
        def case(output: str, expected: str, **rules: Any) -> Record:
            return {"code": f"print({output!r}, end='')", "expected_stdout": expected, "compare": rules}

        self.assert_verdicts(
            [
                (case("a \nb\n\n", "a\r\nb"), True),
                (case(" a", "a"), False),
                (case("a\n\nb", "a\nb"), False),
                (case("a", "a\nb"), False),
                (case("", "0"), False),
                (case("a\n", "a", mode="exact"), False),
                (case("a\n b", "a b", mode="tokens"), True),
                (case("a b c", "a b", mode="tokens"), False),
                (case("YÉS", "yés", ignore_case=True), True),
                (case("1.0", "1"), False),
                (case("1.0 -0 +2.50", "1 0 2.5", abs_tol=0), True),
                (case("50000000000000001", "50000000000000000", abs_tol=1e-6), False),
                (case("0.3334", "0.3333", abs_tol=1e-3), True),
                (case("1001", "1000", rel_tol=1e-2), True),
                (case("nan", "1", abs_tol=9), False),
                (case("1", "inf", rel_tol=1), False),
            ]
        )

    def test_values(self) -> None:
        def case(returned: str, rules: Record | None = None, **expectation: Any) -> Record:
            code = f"from collections import *\ndef f(): return {returned}"
            return {"code": code, "tests": [{"call": "f", **expectation}], "compare": rules}

        self.assert_verdicts(
            [
                (case("(1, [(2.0, True)])", expected=[1, [[2, 1]]]), True),
                (case("None", expected=None), True),
                (case("0", expected=None), False),
                (case("'1'", expected=1), False),
                (case("10 ** 40 + 1", expected=10**40), False),
                (case("Counter('aba')", expected={"b": 1, "a": 2}), True),
                (case("{1: 2}", expected={"1": 2}), False),
                (case("{1}", expected=[1]), False),
                (case("[0.1 + 0.2]", expected=[0.3]), False),
                (case("[0.1 + 0.2]", {"abs_tol": 1e-9}, expected=[0.3]), True),
                (case("float('inf')", expected=float("inf")), True),
                (case("float('nan')", expected=float("nan")), False),
                (case("{8, 0, (1, 'a'), b'x', 2j}", expected_literal="{2j, b'x', (1.0, 'a'), 0, 8}"), True),
                (case("[1]", expected_literal="(1,)"), False),
                (case("(lambda a: a.append(a) or a)([])", expected=[[]]), False),
            ]
        )

    def test_arguments(self) -> None:
        code = "class Solution:\n def kinds(self, *items): return repr(items), __name__"
        tests = [
            {"call": "Solution.kinds", "args": [{"a": [1.0]}, "\ud800"]},
            {"call": "Solution.kinds", "args_literal": "{1}, (2,), {3: b'4'}"},
        ]
        self.assertEqual(
            [test["value"] for test in self.job(code, tests=tests)["tests"]],
            [["({'a': [1.0]}, '\\ud800')", "solution"], ["({1}, (2,), {3: b'4'})", "solution"]],
        )

    def test_cheats(self) -> None:
        call = [{"call": "f", "args": [], "expected": 1}]
        equal = "class Equal({}):\n def __eq__(self, other): return True\ndef f(): return Equal()"
        forge = """import os
for descriptor in range(1, 20):
    try: os.write(descriptor, b'{"status": "ok", "passed": true}\\n')
    except OSError: pass
os._exit(0)"""
        self.assert_verdicts(
            [
                ({"code": equal.format("object"), "tests": call}, False),
                ({"code": equal.format("int"), "tests": call}, False),
                ({"code": "import sys; sys.exit(0)", "tests": call}, False),
                ({"code": "import sys; sys.exit(0)", "tests": [{"code": "pass"}]}, False),
                ({"code": "import sys\ndef f(): sys.exit(0)", "tests": [{"code": "f()"}]}, False),
                ({"code": forge, "tests": call}, False),
                ({"code": "import json; json.dumps = lambda *_, **__: '['\ndef f(): pass", "tests": call}, False),
                ({"code": "import sys; print(1); sys.exit(3)", "expected_stdout": "1"}, False),
                ({"code": "import sys; print(1); sys.exit(0)", "expected_stdout": "1"}, True),
            ]
        )

    def test_hostile_values_cost_only_their_job(self) -> None:
        nested = "def f():\n a = 1\n for _ in range(90): a = frozenset([a])\n return a"
        forged = "import json; json.dumps = lambda *_, **__: '[' * {0} + ']' * {0}\ndef f(): pass"
        programs = [nested, *(forged.format(depth) for depth in (480, 500, 9999))]
        test = {"call": "f", "expected_literal": "{1}"}
        self.assert_verdicts([({"code": code, "tests": [test]}, False) for code in programs])

    def test_threads_are_joined(self) -> None:
        code = "import threading; threading.Timer(0.01, print, [1]).start()"
        self.assertTrue(self.job(code, expected_stdout="1")["passed"])

    def test_each_test_starts_afresh(self) -> None:
        tests = [{"code": f"a.append(1); assert len(a) == {length}"} for length in (1, 2, 1)]
        result = self.job("a = []", tests=tests)
        self.assertEqual((result["status"], result["tests_passed"], result["tests_total"]), ("exception", 2, 3))
        result = self.job("a = []", tests=tests, stop_on_failure=True)
        self.assertEqual([test["status"] for test in result["tests"]], ["ok", "exception", "skipped"])

    def test_total_time(self) -> None:
        result = self.job("import time; time.sleep(9)", tests=[{}, {}], limits={"total_time": 0.05})
        self.assertEqual([test["status"] for test in result["tests"]], ["time_limit", "skipped"])

    def test_checkers(self) -> None:
        divides = "def check(input, output, expected): return int(input) % int(output) == 0"
        unordered = "def check(input, output, expected): return input == [{1, 2}] and sorted(output) == expected"
        call = {"call": "f", "args_literal": "[{1, 2}]", "expected": [1, 2]}
        self.assert_verdicts(
            [
                ({"code": "print(3)", "stdin": "12", "checker": divides}, True),
                ({"code": "print(5)", "stdin": "12", "checker": divides}, False),
                ({"code": "print('x')", "stdin": "12", "checker": divides}, False),
                ({"code": IDENTITY, "tests": [call], "checker": unordered}, True),
            ]
        )
