"""Running `unittest` cases, and keeping the program from ending one early."""

from __future__ import annotations

from sys import exc_info

from _fathom_trial.errors import list_sites
from _fathom_trial.names import is_own_case_class

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from _fathom_trial.engine import Engine

MOST_CASES_DESCRIBED = 1000
LONGEST_DETAIL = 400
SKIPPED = "The program raised an exception that makes unittest skip a test."


def harden(unittest: Any, engine: Engine, test_skips: bool) -> type:
    """Two exceptions end a case without failing it, and the program may raise neither, also under `unittest.main()`.

    Returns a class that must be guarded.
    """
    outcome_class, result_class = unittest.case._Outcome, unittest.TestResult
    execute_part, add_skip = outcome_class.testPartExecutor, result_class.addSkip
    endings = (unittest.SkipTest, unittest.case._ShouldStop)

    def is_programs(error: BaseException | None) -> bool:
        if not isinstance(error, endings):
            return False
        is_unasked = isinstance(error, endings[0]) and not test_skips
        return is_unasked or any(author == "program" for author, _, _ in list_sites(error, engine))

    class Part:
        def __init__(self, *arguments: Any, **keywords: Any) -> None:
            self.inner = execute_part(*arguments, **keywords)

        def __enter__(self) -> None:
            self.inner.__enter__()

        def __exit__(self, kind: Any, error: BaseException | None, entry: Any) -> Any:
            if not is_programs(error):
                return self.inner.__exit__(kind, error, entry)
            engine.accuse(SKIPPED)
            return self.inner.__exit__(AssertionError, AssertionError(SKIPPED).with_traceback(entry), entry)

    def note_skip(self: Any, test: Any, reason: str) -> None:
        if is_programs(exc_info()[1]):
            engine.accuse(SKIPPED)
        add_skip(self, test, reason)

    outcome_class.testPartExecutor = lambda *arguments, **keywords: Part(*arguments, **keywords)
    result_class.addSkip = note_skip
    # It lists each result for a handler of Ctrl-C, where the program would find it too.
    unittest.runner.registerResult = lambda _result: None
    return Part


def find_cases(unittest: Any, names: dict[str, Any]) -> list[Any]:
    classes = {id(value): value for value in dict.values(names) if is_own_case_class(value)}
    return [unittest.TestLoader().loadTestsFromTestCase(each) for each in classes.values()]


class Cases:
    """`describe` turns a failure into a sentence."""

    def __init__(self, unittest: Any, describe: Callable[[BaseException], str]) -> None:
        self.unittest = unittest
        self.describe = describe
        self.rows: dict[int, dict[str, Any]] = {}
        self.tests: list[object] = []  # so that no identity is used twice
        self.run_count = 0

    def note(self, test: Any, has_passed: bool, detail: str = "") -> None:
        test = getattr(test, "test_case", test)
        is_case = isinstance(test, self.unittest.TestCase)
        name = str(test._testMethodName if is_case else test)
        row = {"name": name, "class": type(test).__name__ if is_case else "", "passed": True, "detail": ""}
        row = self.rows.setdefault(id(test), row)
        self.tests.append(test)
        if row["passed"]:
            row.update(passed=has_passed, detail=detail[:LONGEST_DETAIL])

    def run(self, names: dict[str, Any]) -> None:
        cases = self

        class Result(self.unittest.TestResult):  # type: ignore[misc, name-defined]
            def addSuccess(self, test: Any) -> None:
                cases.run_count += 1
                cases.note(test, True)

            def addError(self, test: Any, error: Any) -> None:
                cases.note(test, False, cases.describe(error[1]))

            addFailure = addError

            def addSubTest(self, test: Any, subtest: Any, error: Any) -> None:
                cases.run_count += 1
                if error is not None:
                    self.addError(test, error)

            def addSkip(self, test: Any, reason: str) -> None:
                super().addSkip(test, reason)
                cases.note(test, True, f"Skipped: {reason}")

            def addExpectedFailure(self, test: Any, error: Any) -> None:
                self.addSuccess(test)

            def addUnexpectedSuccess(self, test: Any) -> None:
                cases.note(test, False, "It passed, but is marked as an expected failure.")

        self.unittest.TestSuite(find_cases(self.unittest, names)).run(Result())

    def find_fault(self) -> str | None:
        failed = [row for row in self.rows.values() if not row["passed"]]
        if failed:
            return f"{len(failed)} of {len(self.rows)} cases failed. {failed[0]['name']}: {failed[0]['detail']}"
        return None if self.run_count != 0 else "No case ran."

    def describe_all(self) -> list[dict[str, Any]]:
        rows = list(self.rows.values())
        if len(rows) > MOST_CASES_DESCRIBED:
            rows.sort(key=lambda row: row["passed"])
        return rows[:MOST_CASES_DESCRIBED]
