"""fathom explain, and the examples that the manual walks through."""

import json
import subprocess
from html.parser import HTMLParser
from pathlib import Path
from typing import Any

from harness import FATHOM, ROOT, TIMEOUT, FathomTest

EXAMPLES = ROOT / "examples/profiles"
RUNTIMES = ["fathom", "cpython3.9", "cpython3.10", "cpython3.11", "cpython3.12", "clr32", "clr64"]
# A letter for each runtime: ok, RecursionError, abort, stack overflow, or still running.
LETTERS = {"ok": ".", "exception": "R", "abort": "A", "stack_overflow": "S", "step_limit": "~"}
ENDINGS = {
    "endless_retry": "~.~~~..",
    "grace_levels": ".A...SS",
    "hidden_comparison": "RRRRRSS",
    "hidden_print": "RRRRRSS",
    "low_water_mark": ".A...SS",
    "native_stack": ".SS..SS",
    "operator_recursion": ".SSSR.S",
    "swallowed_overflow": "RARRRSS",
    "unmatched_handlers": "......S",
}


class Page(HTMLParser):
    def __init__(self, path: Path) -> None:
        super().__init__()
        self.tags: list[str] = []
        self.text = ""
        self.feed(path.read_text(errors="replace"))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.tags.append(tag)

    def handle_data(self, data: str) -> None:
        self.text += data


class ExplainTest(FathomTest):
    def explain(self, *arguments: str | Path, stdin: str = "") -> "subprocess.CompletedProcess[str]":
        command = [FATHOM, "explain", "--time-limit=none", *map(str, arguments)]
        return subprocess.run(command, cwd=self.folder, input=stdin, capture_output=True, text=True, timeout=TIMEOUT)

    def runs(self, *arguments: str | Path, stdin: str = "") -> dict[str, Any]:
        runs = json.loads(self.explain("--json", *arguments, stdin=stdin).stdout)["runs"]
        self.assertEqual([run["runtime"] for run in runs], RUNTIMES)
        return {run["runtime"]: run for run in runs}

    def test_the_examples_end_as_the_manual_says(self) -> None:
        self.assertEqual(sorted(path.stem for path in EXAMPLES.glob("*.py")), list(ENDINGS))
        for name, expected in ENDINGS.items():
            with self.subTest(name=name):
                limit = "--step-limit=100000" if "~" in expected else "--step-limit=none"
                runs = self.runs(limit, EXAMPLES / f"{name}.py").values()
                self.assertEqual("".join(LETTERS[run.get("crash", run["status"])] for run in runs), expected)

    def test_the_story_of_an_abort(self) -> None:
        run = self.runs(EXAMPLES / "swallowed_overflow.py")["cpython3.9"]
        first = run["first_overflow"]
        self.assertEqual((first["line"], first["by"], first["in_try"]), (6, "the call of int", True))
        self.assertEqual(run["grace_used"], 51)
        text = self.explain(EXAMPLES / "swallowed_overflow.py").stdout
        for phrase in ("hidden call", "inside a `try`", "levels of grace", "To fix it", "model"):
            self.assertIn(phrase, text)

    def test_an_overflow_outside_the_try(self) -> None:
        first = self.runs(EXAMPLES / "hidden_comparison.py")["cpython3.9"]["first_overflow"]
        self.assertEqual((first["by"], first["in_try"]), ("a comparison", False))

    def test_every_run_gets_the_same_input_arguments_and_seed(self) -> None:
        program = self.write("echo.py", "import random, sys; print(input(), sys.argv[1:], random.random())")
        outputs = {run["last_output"] for run in self.runs(program, "--", "--json", stdin="hello\n").values()}
        self.assertEqual(len(outputs), 1)
        self.assertIn("hello ['--json']", outputs.pop())

    def test_it_does_not_wait_for_input_that_is_never_read(self) -> None:
        command = [FATHOM, "explain", "-c", "pass"]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as process:
            self.assertEqual(process.wait(TIMEOUT), 0)

    def test_files_are_as_in_a_single_run(self) -> None:
        self.write("data.txt", "contents")
        program = self.write("read.py", "print(open('data.txt').read())")
        self.assertEqual({run["last_output"] for run in self.runs("--allow-read=.", program).values()}, {"contents"})
        self.assertEqual({run["outcome"].split()[0] for run in self.runs(program).values()}, {"FileNotFoundError"})

    def test_a_syntax_error_is_told_once(self) -> None:
        done = self.explain(self.write("broken.py", "def f(:\n"))
        self.assertEqual((done.returncode, done.stdout, done.stderr.count("SyntaxError")), (1, "", 1))

    def test_text_stays_text(self) -> None:
        markup = "</td></table><script>alert(1)</script><img src=x>&amp;"
        program = self.write("<b>.py", f"print('\\x1b[2J{markup}')\nraise ValueError('{markup}')  # {markup}\n")
        done = self.explain(program, "--html", "page.html")
        self.assertNotIn("\x1b", done.stdout)
        page = Page(self.folder / "page.html")
        self.assertFalse({"script", "img", "b"} & set(page.tags))
        self.assertIn(f"# {markup}", page.text)
        self.assertEqual(page.tags.count("svg"), len(RUNTIMES) - 1)

    def test_wrong_command_lines(self) -> None:
        program = self.write("empty.py", "")
        wrong: list[list[str | Path]] = [
            [],
            ["missing.py"],
            [program, "--html"],
            [program, "--html", "no/folder.html"],
            [program, "--profile=clr32"],
            [program, "--nonsense"],
        ]
        for arguments in wrong:
            with self.subTest(arguments=arguments):
                self.assertEqual(self.explain(*arguments).returncode, 2)
