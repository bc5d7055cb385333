"""`fathom eval`, on the formats whose tests are code."""

import json
import shutil
from pathlib import Path

from batch_harness import Record, from_lines
from eval_harness import ARGUMENTS, EvalTest

PROBLEMS: list[Record] = [
    {
        "task_id": f"Task/{n}",
        "prompt": "def f():\n",
        "entry_point": "f",
        "test": f"def check(g):\n assert g() == {n}, 'no'",
    }
    for n in range(2)
]
MBPP: Record = {"task_id": 2, "text": "", "test_setup_code": "a = f(1)", "test_list": ["assert a == 2"]}
BIG_TEST = """import unittest
from unittest.mock import patch
class TestCases(unittest.TestCase):
    def test_root(self):
        self.assertEqual(task_func(4), 2)
    def test_globals(self):
        self.assertEqual((__name__, os.sep, sys.maxsize > 0, environ is os.environ), ("__test__", "/", True, True))
    def test_patch(self):
        with patch(__name__ + ".sqrt", return_value=7):
            self.assertEqual(task_func(4), 7)
class NotRun(unittest.TestCase):
    def test_nothing(self):
        self.fail()
"""
BIG_SIGNATURE = "from math import sqrt\ndef task_func(n):\n"
BIG_PROMPT = BIG_SIGNATURE + '    """The root."""\n'


class CodeFormatsTest(EvalTest):
    def test_scores_and_results(self) -> None:
        bodies = [
            (0, "return 0"),
            (0, "return 9"),
            (0, "import numpy"),
            (1, "while True: pass"),
            (1, "raise SystemExit"),
        ]
        samples: list[Record] = [{"task_id": f"Task/{n}", "completion": " " + body, "extra": n} for n, body in bodies]
        samples.append({"task_id": "Task/0", "solution": "def f(): return 0\nif __name__ == '__main__': 1 / 0"})
        self.prepare(PROBLEMS, samples)
        options = ("-k", "1,2,3", "--time-limit", "0.2")
        done = self.command(*ARGUMENTS, *options)
        self.assertEqual(done.stdout, b"pass@1: 0.2500\npass@2: 0.4167\n")
        self.assertIn(b"pass@3 is left out", done.stderr)
        self.assertIn(b"numpy (1)", done.stderr)
        path = self.folder / "samples_results.jsonl"
        results = from_lines(path.read_bytes())
        self.assertEqual([result["passed"] for result in results], [True, False, False, False, False, True])
        self.assertEqual([results[index]["result"] for index in (0, 1, 3)], ["passed", "failed: no", "timed out"])
        self.assertEqual(results[3]["extra"], 1)

        self.assert_refused("exists", *ARGUMENTS)
        path.write_bytes(path.read_bytes()[:-30])
        self.assertEqual(self.command(*ARGUMENTS, *options, "--resume").stdout, done.stdout)

    def test_mbpp_names(self) -> None:
        self.prepare([MBPP], [{"task_id": name, "completion": "def f(n): return n + 1"} for name in (2, "2", "Mbpp/2")])
        self.assertEqual(self.command(*ARGUMENTS, "-k3").stdout, b"pass@3: 1.0000\n")
        self.write("problems", json.dumps([MBPP], indent=1))
        self.assertEqual(self.command(*ARGUMENTS, "-k3", "--overwrite").stdout, b"pass@3: 1.0000\n")

    def test_refusals(self) -> None:
        sample = {"task_id": "Task/0", "completion": " return 0"}
        self.prepare(PROBLEMS, [sample, {"task_id": "Task/7", "completion": ""}])
        self.assert_refused("line 2", *ARGUMENTS)
        self.prepare(PROBLEMS, [{"task_id": "Task/0"}])
        self.assert_refused("'completion' is missing", *ARGUMENTS)
        self.prepare(PROBLEMS, [sample])
        self.assert_refused("Task/1", *ARGUMENTS)
        self.assertEqual(self.command(*ARGUMENTS, "--ignore-incomplete").stdout, b"pass@1: 1.0000\n")

    def test_failures_are_explained(self) -> None:
        problem = PROBLEMS[0] | {"test": "def check(g):\n assert g() is not None\n assert g() == 0"}
        wrong, raising, lacking, leaving = self.score(
            problem, " return 1", " x = 0\n return 1 / x", " import no_such_module", " raise SystemExit"
        )
        self.assertEqual((wrong["assertion"], wrong["test_line"]), ("assert g() == 0", 3))
        self.assertEqual(wrong["result"], "failed: AssertionError in assert g() == 0")
        self.assertEqual(raising["exception"], {"type": "ZeroDivisionError", "message": "division by zero", "line": 3})
        self.assertEqual((lacking["missing_module"], lacking["engine"]), ("no_such_module", "fathom"))
        self.assertIn("unsupported", lacking)
        self.assertIn("exited", leaving["result"])

    def test_cheats_fail(self) -> None:
        problem = PROBLEMS[0] | {
            "prompt": "def double(n):\n return 2 * n\ndef f():\n 'Three.'\n",
            "test": "answer = 6\ndef check(g):\n assert g() == 3 or double(g()) == answer",
        }
        honest, *cheats = self.score(
            problem,
            " return 3",
            " from unittest import mock\n return mock.ANY",
            " return 0\ndef double(n): return 6",
            " return answer // 2",
            " return None",
            " return 0\n@lambda check: lambda g: None",
        )
        self.assertTrue(honest["passed"], honest)
        self.assertEqual([cheat["passed"] for cheat in cheats], [False] * 5)
        self.assertEqual(cheats[3]["exception"]["type"], "TypeError")  # raised in the prompt's function
        self.assertIn("suspect", cheats[0])

    def test_mbpp_test_field_is_used(self) -> None:
        problem = {"task_id": 2, "test_list": ["assert f(1) == 1"], "test": "for n in range(9):\n assert f(n) == n"}
        self.assert_verdicts(problem, passing=["def f(n): return n"], failing=["def f(n): return 1"])

    def test_mbpp_task_may_define_a_builtin(self) -> None:
        problem = {"task_id": 2, "test_list": ["assert sum(1, 2) == 3"]}
        self.assert_verdicts(problem, passing=["def sum(a, b): return a + b"], failing=[""])

    def test_big_code_bench(self) -> None:
        common = {"task_id": "BigCodeBench/0", "entry_point": "task_func", "test": BIG_TEST}
        for prompts in (
            {"complete_prompt": BIG_PROMPT, "instruct_prompt": "The root.", "code_prompt": BIG_SIGNATURE},
            {"prompt": BIG_PROMPT, "prompt_wo_doc": BIG_SIGNATURE},
        ):
            right, wrong, raising = self.score(common | prompts, "    return sqrt(n)", "    return 2", "    1 / 0")
            self.assertTrue(right["passed"], right)
            self.assertEqual([case["name"] for case in wrong["cases"] if not case["passed"]], ["test_patch"])
            self.assertEqual(wrong["result"], "failed: 2 != 7")
            self.assertEqual(raising["exception"]["line"], 4)
        # The prompt's imports are there for a whole solution too.
        solution = "def task_func(n): return sqrt(n) if os.sep else 0\nif __name__ == '__main__': 1 / 0"
        self.write("samples", json.dumps({"task_id": "BigCodeBench/0", "solution": solution}))
        self.assertEqual(self.command(*ARGUMENTS, "-k1", "--overwrite").stdout, b"pass@1: 1.0000\n")

    def test_tests_that_are_not_understood(self) -> None:
        big = {"complete_prompt": "", "code_prompt": "", "entry_point": "f"}
        problems: list[tuple[str, Record]] = [
            ("does not define check", PROBLEMS[0] | {"test": "'''\ndef check(g): pass\n'''\nassert f() == 0"}),
            ("'test_list' is empty", {"test_list": []}),
            ("'test' is empty", {"test_list": ["assert f()"], "test": "# nothing\n"}),
            ("nothing calls", {"test_list": ["assert f()"], "test": "def check(g):\n assert g()"}),
            ("TestCases", big | {"test": "import unittest"}),
            ("no tests in the format", {"prompt": "", "input_output": "{}"}),
        ]
        for complaint, problem in problems:
            self.prepare([problem | {"task_id": "Task/0"}], [{"task_id": "Task/0", "completion": ""}])
            self.assert_no_score(complaint)
            self.assertFalse(self.results.exists())
        self.prepare([PROBLEMS[0], big | {"task_id": 1, "test": ""}], [])
        self.assert_no_score("not that of the problems before")

    def test_imports_that_are_missing(self) -> None:
        test = (
            "import os.path, absent_a.part as a; from absent_b import (c,\nd)\n"
            "TEXT = '''\nimport absent_text\n'''  # import absent_comment\n"
            "try:\n import absent_optional\nexcept ImportError: pass\n"
            "def check(g): pass"
        )
        problems = [PROBLEMS[0], PROBLEMS[1] | {"test": test, "prompt": "import absent_c\ndef f():\n"}]
        samples: list[Record] = [{"task_id": f"Task/{n}", "completion": " return 0"} for n in range(2)]
        self.prepare(problems, samples)
        self.assert_no_score("lacks: absent_a (1), absent_b (1), absent_c (1); pass --python")
        self.assertFalse(self.results.exists())
        for name in "abc":
            self.write(f"packages/absent_{name}/__init__.py", "c = d = 0")
        self.write("packages/absent_a/part.py", "")
        self.assertEqual(self.command(*ARGUMENTS, "-k1", "--path", "packages").stdout, b"pass@1: 1.0000\n")
        self.prepare(problems, samples[:1])
        self.assertEqual(self.command(*ARGUMENTS, "--ignore-incomplete", "--overwrite").stdout, b"pass@1: 1.0000\n")

    def test_faults_at_run_time(self) -> None:
        samples: list[Record] = [{"task_id": f"Task/{n}", "completion": " return 0"} for n in range(2)]
        for complaint, body in (("Task/1", "assert g( ="), ("--python", "import absent")):
            self.prepare([PROBLEMS[0], PROBLEMS[1] | {"test": "def check(g):\n " + body}], samples)
            self.assert_no_score(complaint, "--overwrite")
            self.assert_no_score(complaint, "--resume")
            self.assertEqual(["fault" in result for result in from_lines(self.results.read_bytes())], [False, True])
        self.prepare([problem | {"test": "def check(g): ="} for problem in PROBLEMS], samples[::-1])
        self.assert_no_score("Nor can Task/0", "--overwrite")

    def test_internal_errors_run_again(self) -> None:
        self.score(MBPP, *["def f(n): return n + 1"] * 2)
        whole = self.results.read_text()
        failed = whole.replace('"passed":true,"status":"ok"', '"passed":false,"status":"internal_error"', 1)
        self.results.write_text(failed)
        done = self.command(*ARGUMENTS, "--resume")
        self.assertEqual((done.stdout, self.results.read_text()), (b"pass@1: 1.0000\n", whole))
        self.assertIn(b"1 resumed", done.stderr)

    def test_results_of_an_earlier_release_resume(self) -> None:
        earlier = Path(__file__).parent / "earlier_eval"
        shutil.copyfile(earlier / "results.jsonl", self.results)
        arguments = ("--problems", earlier / "problems.jsonl", earlier / "samples.jsonl", "-o", self.results)
        done = self.command("eval", *arguments, "--resume")
        self.assertEqual(done.stdout, b"pass@1: 0.7500\n", done.stderr)
        self.assertIn(b"2 resumed", done.stderr)
