#!/usr/bin/env python3
"""Run the behaviour tests, on Fathom or on another Python.

A test is a program in tests/behaviour. Its comments say what must happen:

  # expect: TEXT        the next line that it prints; these may stand anywhere
  # stdin: TEXT         a line of its standard input
  # options: OPTIONS    Fathom's command-line options; another Python gets none
  # ending: STATUS      the status in Fathom's report, `ok` unless given: `exit 3`,
                        `exception ValueError`, `step_limit`, ...
  # stderr: TEXT        something that it writes to standard error
  # fathom-only: WHY    other Pythons skip it, as they skip any test that ends at a limit

Each test starts in an empty folder, which it may write. A file or folder whose name
starts with an underscore is not a test, so tests may import it.
"""

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from difflib import unified_diff
from pathlib import Path

TESTS = Path(__file__).resolve().parent / "behaviour"
MOST_LINES_SHOWN = 30


@dataclass
class Outcome:
    ending: str
    stdout: str = ""
    stderr: str = ""


class Test:
    def __init__(self, path: Path) -> None:
        self.path = path
        text = path.read_bytes().decode(errors="replace").replace("\r\n", "\n")

        def header(name: str) -> list[str]:
            return re.findall(rf"^# {name}: ?(.*)$", text, re.MULTILINE)

        self.lines: list[str] = re.findall(r"# expect: ?(.*)$", text, re.MULTILINE)
        self.stdin = "".join(line + "\n" for line in header("stdin"))
        self.options = shlex.split(" ".join(header("options")))
        self.ending = " ".join(header("ending")) or "ok"
        self.stderr_parts = header("stderr")
        self.needs_fathom = bool(header("fathom-only")) or self.ending.endswith("_limit")

    def faults(self, outcome: Outcome) -> list[str]:
        """What is wrong with an outcome, as lines to print."""
        # Editors strip spaces from the end of a comment, so they do not count.
        printed = [line.rstrip(" ") for line in outcome.stdout.removesuffix("\n").split("\n") if outcome.stdout]
        expected = [line.rstrip(" ") for line in self.lines]
        faults = list(unified_diff(expected, printed, "expected", "printed", n=1, lineterm=""))[:MOST_LINES_SHOWN]
        faults += [f"stderr lacks {part!r}" for part in self.stderr_parts if part not in outcome.stderr]
        if outcome.ending != self.ending:
            faults.append(f"ended with {outcome.ending}, not {self.ending}")
        return faults and faults + outcome.stderr.splitlines()[-MOST_LINES_SHOWN:]


def ending_in_report(report: Path, exit_code: int) -> str:
    if exit_code < 0 or not report.exists() or not report.stat().st_size:
        return f"a crash (status {exit_code})"
    result = json.loads(report.read_text())
    if result["exit_code"] != exit_code:
        return f"a crash after the report (status {exit_code})"
    if result["status"] == "exception":
        return f"exception {result['exception']['type']}"
    return f"exit {exit_code}" if result["status"] == "exit" else str(result["status"])


def ending_of_process(exit_code: int, stderr: str) -> str:
    raised = re.findall(r"^(?:  \| )?(?:\w+\.)*([A-Z]\w*)(?::|$)", stderr, re.MULTILINE)
    if exit_code == 1 and raised and 'File "' in stderr:
        return f"exception {raised[-1]}"
    return f"exit {exit_code}" if exit_code else "ok"


def run(test: Test, settings: argparse.Namespace) -> Outcome:
    with tempfile.TemporaryDirectory() as scratch:
        folder, report = Path(scratch, "work"), Path(scratch, "report.json")
        folder.mkdir()
        if settings.python:
            command = [settings.python, "-B", "-E", "-s", "-X", "utf8"]
        else:
            command = [settings.fathom, "--allow-write", folder, "--report", report, *test.options]
            command += ["--jit", settings.jit] if settings.jit else []
        try:
            done = subprocess.run(
                [*command, test.path],
                input=test.stdin.encode(),
                capture_output=True,
                cwd=folder,
                env={**os.environ, "TZ": "UTC"},
                timeout=settings.timeout,
                check=False,
            )
        except subprocess.TimeoutExpired:
            return Outcome(f"no end in {settings.timeout} s")
        stdout, stderr = (output.decode(errors="backslashreplace") for output in (done.stdout, done.stderr))
        if settings.python:
            return Outcome(ending_of_process(done.returncode, stderr), stdout, stderr)
        return Outcome(ending_in_report(report, done.returncode), stdout, stderr)


def find_tests(path: Path) -> list[Path]:
    if path.is_file():
        return [path.resolve()]
    folder = (path if path.is_dir() else TESTS / path).resolve()
    found = folder.rglob("*.py")
    return sorted(file for file in found if not any(part.startswith("_") for part in file.relative_to(folder).parts))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("paths", nargs="*", type=Path, default=[TESTS], help="tests, folders or subjects")
    parser.add_argument("--fathom", type=os.path.abspath, default="build/fathom", help="the binary to test")
    parser.add_argument("--jit", metavar="WORDS", help="give Fathom this --jit, such as eager,exits=1")
    parser.add_argument("--python", help="run the tests on this Python instead")
    parser.add_argument("--timeout", type=float, default=120, help="seconds for one test")
    parser.add_argument("-j", "--jobs", type=int, default=os.cpu_count())
    settings = parser.parse_args()

    tests = [Test(file) for path in settings.paths for file in find_tests(path)]
    tests = [test for test in tests if not (settings.python and test.needs_fathom)]
    failures = 0
    with ThreadPoolExecutor(settings.jobs) as pool:
        for test, faults in zip(tests, pool.map(lambda test: test.faults(run(test, settings)), tests), strict=True):
            if faults:
                failures += 1
                print(f"FAILED {os.path.relpath(test.path)}", *faults, sep="\n    ", flush=True)
    print(f"{len(tests) - failures} of {len(tests)} behaviour tests pass")
    return 1 if failures or not tests else 0


if __name__ == "__main__":
    sys.exit(main())
