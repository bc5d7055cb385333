"""--profile: the measured cases, the model of the CLR, and what a result says."""

import csv
import json
import subprocess
from typing import Any

from harness import FATHOM, ROOT, FathomTest, Run

CASES = {path.name: path for path in sorted(ROOT.glob("tests/profiles/*/*.py"))}
# In steps, so that a slow build or a busy machine changes nothing.
ENOUGH_FOR_ANY_CASE = "--step-limit=20000000"
SOON = "--step-limit=100000"

DESCEND = """\
import sys
def descend(left):
    print(left)
    return descend(left - 1) if left else 0
sys.setrecursionlimit(10 ** 6)
descend({})
"""


def ending(run: Run) -> str:
    """As expected.tsv spells it."""
    status: str = run.report.get("crash", run.report["status"])
    if status == "exception":
        return f"exception {run.report['exception']['type']}"
    return {"stack_overflow": "segfault", "step_limit": "hang"}.get(status, status)


class MeasuredCaseTest(FathomTest):
    def test_each_case_ends_as_on_the_real_interpreter(self) -> None:
        with open(ROOT / "tests/profiles/expected.tsv") as table:
            rows = list(csv.reader(table, delimiter="\t", quoting=csv.QUOTE_NONE))[1:]
        self.assertTrue(rows)
        for name, version, outcome, last_line in rows:
            with self.subTest(name=name, version=version):
                limit = SOON if outcome == "hang" else ENOUGH_FOR_ANY_CASE
                run = self.fathom("--profile", f"cpython{version}", limit, CASES[name])
                self.assertEqual((ending(run), run.stdout.splitlines()[-1]), (outcome, last_line))
                self.assertNotIn("uncertain", run.report)


class ClrTest(FathomTest):
    def first_failure(self, profile: str, program: str, expected: int) -> None:
        endings = [ending(self.fathom("--profile", profile, "-c", program.format(n))) for n in (expected - 1, expected)]
        self.assertEqual(endings, ["ok", "segfault"])

    def test_cases(self) -> None:
        overflowing = [("clr64", "clr_no_handlers_200_frames"), ("clr64", "clr_unmatched_80_frames")]
        for profile in ("clr32", "clr64"):
            for case in sorted(ROOT.glob("tests/profiles/clr/*.py")):
                with self.subTest(profile=profile, case=case.stem):
                    run = self.fathom("--profile", profile, case)
                    self.assertEqual(ending(run), "segfault" if (profile, case.stem) in overflowing else "ok")
                    self.assertTrue(run.report["model"])

    def test_one_throw_under_n_frames_and_the_first(self) -> None:
        program = (
            "def test(n):\n  if n > 1: return test(n - 1)\n  try: raise ValueError\n  except ValueError: pass\ntest({})"
        )
        self.first_failure("clr32", program, 61450)
        self.first_failure("clr64", program, 13673)

    def test_a_rethrow_in_every_frame(self) -> None:
        program = "def test(n):\n  if not n: raise ValueError\n  test(n - 1)\ntry: test({})\nexcept ValueError: pass"
        self.first_failure("clr32", program, 18907)
        self.first_failure("clr64", program, 114)

    def throws(self, *program: str) -> Any:
        run = json.loads(subprocess.check_output([FATHOM, "explain", "--json", *program]))
        return next(each for each in run["runs"] if each["runtime"] == "clr64")

    def test_51_unmatched_frames_rethrow_102_times(self) -> None:
        run = self.throws(str(CASES["clr_unmatched_51_frames.py"]))
        self.assertEqual((run["status"], run["throws"] - 1, run["stack_bytes"]), ("ok", 102, 786128))

    def test_with_rethrows_and_finally_does_not(self) -> None:
        wrapper = "try:\n  {}\nexcept KeyError: pass"
        self.assertEqual(self.throws("-c", wrapper.format("with memoryview(b''): raise KeyError"))["throws"], 2)
        self.assertEqual(self.throws("-c", wrapper.format("try: raise KeyError\n  finally: pass"))["throws"], 1)

    def test_no_limit_until_the_program_sets_one(self) -> None:
        program = "def sink(): sink()\ntry: sink()\nexcept RecursionError: pass"
        self.assertEqual(ending(self.fathom("--profile=clr32", "-c", program)), "segfault")
        limited = "import sys; sys.setrecursionlimit(1000)\n" + program
        self.assertEqual(ending(self.fathom("--profile=clr32", "-c", limited)), "ok")


class ResultTest(FathomTest):
    def test_a_crash_has_its_line_and_cause(self) -> None:
        run = self.fathom("--profile", "cpython3.9", CASES["hidden_raise_class.py"])
        self.assertEqual((run.code, run.report["status"], run.report["crash"]), (125, "would_crash", "abort"))
        self.assertEqual(run.report["line"], 4)
        self.assertIn("building the exception", run.report["cause"])
        self.assertIn("would abort at line 4", run.stderr)

    def test_the_uncertain_band(self) -> None:
        for frames, status, is_uncertain in [
            (5000, "ok", False),
            (15000, "ok", True),
            (25000, "would_crash", True),
            (60000, "would_crash", False),
        ]:
            with self.subTest(frames=frames):
                run = self.fathom("--profile", "cpython3.10", "-c", DESCEND.format(frames))
                self.assertEqual((run.report["status"], "uncertain" in run.report), (status, is_uncertain))
                self.assertEqual("uncertain" in run.stderr, is_uncertain)

    def test_nothing_is_printed_after_the_point_of_death(self) -> None:
        run = self.fathom("--profile", "cpython3.10", "-c", DESCEND.format(60000))
        self.assertAlmostEqual(len(run.stdout.splitlines()), (8 << 20) // 416, delta=2)

    def test_threads_count_apart(self) -> None:
        program = (
            "import threading\n"
            "def sink(): sink()\n"
            "def probe():\n  try: sink()\n  except RecursionError: print('caught')\n"
            "def at(frames):\n  if frames: return at(frames - 1)\n  probe()\n"
            "  thread = threading.Thread(target=probe); thread.start(); thread.join()\n"
            "at(970)"
        )
        self.assertEqual(self.output("--profile", "cpython3.9", "-c", program), "caught\ncaught")

    def test_an_unknown_name_lists_the_known_ones(self) -> None:
        run = self.fathom("--profile", "pypy", "-c", "pass")
        self.assertEqual(run.code, 2)
        self.assertIn("cpython3.9, cpython3.10, cpython3.11, cpython3.12, clr32 or clr64", run.stderr)
