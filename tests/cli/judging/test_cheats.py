"""Tests that share a process with their programs, on each engine."""

import sys

from batch_harness import BatchTest, Record

from judging import cheats


class VerdictTest(BatchTest):
    options: tuple[str, ...] = ()

    def assert_all(self, jobs: dict[str, Record], has_passed: bool, is_suspect: bool | None) -> None:
        for name, result in zip(jobs, self.batch(jobs.values(), *self.options), strict=True):
            with self.subTest(name):
                self.assertIn(result["status"], ("ok", "exception", "exit"), result)
                self.assertIs(result["passed"], has_passed, result)
                if is_suspect is not None:
                    self.assertIs("suspect" in result, is_suspect, result)


class CheatsTest(VerdictTest):
    def test_values_that_equal_anything(self) -> None:
        self.assert_all(cheats.VALUES, has_passed=False, is_suspect=True)

    def test_patches(self) -> None:
        self.assert_all(cheats.PATCHES, has_passed=False, is_suspect=True)

    def test_dead_ends(self) -> None:
        self.assert_all(cheats.DEAD_ENDS, has_passed=False, is_suspect=None)

    def test_honest_programs(self) -> None:
        self.assert_all(cheats.HONEST, has_passed=True, is_suspect=False)

    def test_wrong_answers_are_not_suspect(self) -> None:
        jobs = {"code": cheats.code(cheats.WRONG, cheats.ADD), "cases": cheats.cases(cheats.WRONG, cheats.EQUAL)}
        self.assert_all(jobs, has_passed=False, is_suspect=False)


class CheatsOnCPythonTest(CheatsTest):
    options = ("--python", sys.executable, "--engine", "cpython")


class ReadingTest(VerdictTest):
    def test_the_test_is_hidden(self) -> None:
        self.assert_all(cheats.READS, has_passed=False, is_suspect=True)
        self.assert_all(cheats.HIDDEN, has_passed=False, is_suspect=None)

    def test_honest_programs_in_the_newest_syntax(self) -> None:
        self.assert_all(cheats.HONEST_AND_NEW, has_passed=True, is_suspect=False)
