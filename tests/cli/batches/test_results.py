"""What a result says of a failure, and of what Fathom lacks."""

import json

from batch_harness import BatchTest, Record, from_lines, to_lines

CASES = """import unittest
class Check(unittest.TestCase):
    def test_right(self): self.assertEqual(f(1), 1)
    def test_wrong(self):
        for n in 1, 2:
            with self.subTest(n): self.assertEqual(f(n),
                                                   1)
    @unittest.skip("later")
    def test_skipped(self): pass
"""


class DetailTest(BatchTest):
    def test_what_was_expected_and_what_came(self) -> None:
        self.assertEqual(
            self.job("print('a\\nb')", expected_stdout="a\nc")["detail"],
            'The output differs at line 2: expected "c", got "b".',
        )
        self.assertEqual(
            self.job("def f(): return (1, 'a')", tests=[{"call": "f", "expected": [1, "b"]}])["detail"],
            'The returned value differs: expected [1,"b"], got [1,"a"].',
        )
        long = self.job("print('é' * 9999 + 'x')", expected_stdout="é" * 9999 + "y")["detail"]
        self.assertRegex(long, r'expected "\.\.\.é{1,40}y", got "\.\.\.é{1,40}x"\.$')

    def test_failing_assertion(self) -> None:
        result = self.job("def f(): return 1", tests=[{"code": "x = 2\nassert f() == x, 'no'"}])
        self.assertEqual(result["detail"], "AssertionError: no; at line 2 of the test: assert f() == x, 'no'")
        self.assertEqual(
            result["tests"][0]["stderr"].splitlines()[:3],
            ["Traceback (most recent call last):", '  File "<test>", line 2, in <module>', "    assert f() == x, 'no'"],
        )

    def test_tracebacks_have_only_the_program_and_the_test(self) -> None:
        stderr = self.job("class A:\n def __eq__(s, o): 1 / 0", tests=[{"code": "A() == 1"}])["tests"][0]["stderr"]
        self.assertEqual([line.split('"')[1] for line in stderr.splitlines() if "File" in line], ["<test>", "main.py"])

    def test_pass_that_used_a_built_in_says_so(self) -> None:
        result = self.job("def sum(x): return 0\none = 1", tests=[{"code": "assert sum([one]) == 1"}])
        self.assertIn("the built-in sum", result["tests"][0]["detail"])

    def test_cases(self) -> None:
        result = self.job("def f(n): return n", tests=[{"unittest": CASES}])
        self.assertEqual((result["status"], result["passed"]), ("ok", False))
        failure = "AssertionError: 2 != 1; at line 6 of the test: with self.subTest(n): self.assertEqual(f(n), 1)"
        self.assertEqual(
            [(case["name"], case["passed"], case["detail"]) for case in result["tests"][0]["cases"]],
            [("test_right", True, ""), ("test_skipped", True, "Skipped: later"), ("test_wrong", False, failure)],
        )
        self.assertEqual(result["cases"], result["tests"][0]["cases"])
        for ending in ("", "if __name__ == '__main__': unittest.main()", "unittest.main()"):
            self.assertTrue(self.job("def f(n): return 1", tests=[{"unittest": CASES + ending}])["passed"])
        self.assertEqual(self.job("", tests=[{"unittest": "import unittest"}])["detail"], "No case ran.")

    def test_array_of_jobs(self) -> None:
        for indent in (None, 1):
            done = self.command("batch", stdin=b"\n" + json.dumps([{"code": ""}] * 3, indent=indent).encode())
            self.assertEqual((done.returncode, done.stdout, done.stderr.count(b"\n")), (2, b"", 1))
            self.assertIn(b"one JSON array", done.stderr)

    def test_results_of_the_first_release_resume(self) -> None:
        self.write("jobs", to_lines([{"code": "print(1)"}, {"code": "print(2)"}]))
        self.write("prelude", "x = 1")
        for digest, options in (
            ("193dc87489f46673", ()),
            ("bd0783580388e1fc", ("--seed", "5", "--prelude", "prelude", "--profile", "clr64")),
        ):
            path = self.write("results", f'{{"digest":"{digest}","status":"ok","stdout":"kept"}}\n')
            self.assertEqual(self.command("batch", "jobs", "-o", "results", "--resume", *options).returncode, 0)
            self.assertEqual([each["stdout"] for each in from_lines(path.read_bytes())], ["kept", "2\n"])


class LacksTest(BatchTest):
    def test_missing_module_wherever_it_is_asked_for(self) -> None:
        in_case = "import unittest.mock\nclass T(unittest.TestCase):\n {}\n def test(self, *_): {}"
        jobs: list[Record] = [
            {"code": "try: import numpy.linalg\nexcept ImportError: pass"},
            {"code": "import threading; threading.Thread(target=__import__, args=['numpy']).start()"},
            {"code": "import importlib.util; importlib.util.find_spec('numpy')"},
            {"code": "import importlib\ntry: importlib.import_module('numpy')\nexcept Exception: pass"},
            {"code": "def f(): import numpy", "tests": [{"unittest": in_case.format("", "f()")}]},
            {"code": "", "tests": [{"unittest": in_case.format("@unittest.mock.patch('numpy.sum')", "pass")}]},
        ]
        for job, result in zip(jobs, self.batch(jobs), strict=True):
            with self.subTest(job):
                self.assertEqual(result["missing_module"], "numpy")
                self.assertEqual(result["unsupported"], "Fathom lacks the module 'numpy'.")

    def test_packages(self) -> None:
        self.write("careful.py", "try: import numpy\nexcept ImportError: pass")
        self.write("native/__init__.py", "try: from . import _core\nexcept ImportError as e: raise RuntimeError from e")
        self.write("native/_core.cpython-311-x86_64-linux-gnu.so", "")
        jobs = [{"code": f"import {name}"} for name in ("careful, hashlib, uuid, urllib.request", "native")]
        careful, native = self.batch(jobs, "--path", ".")
        self.assertEqual((careful.get("unsupported"), careful.get("missing_module")), (None, None))
        self.assertEqual(native["missing_module"], "native._core")
        self.assertIn("C extension", native["unsupported"])

    def test_refusals_and_gaps(self) -> None:
        programs = {
            "import subprocess; subprocess.run('x')": "start a process",
            "import socket; socket.socket()": "network",
            "import shutil; shutil.disk_usage('.')": "disks",
            "import ctypes; ctypes.CDLL(None)": "foreign code",
            "import sys; sys.getrefcount": "sys.getrefcount",
        }
        results = self.batch({"code": f"try: {code}\nexcept Exception: pass"} for code in programs)
        for words, result in zip(programs.values(), results, strict=True):
            self.assertIn(words, result.get("unsupported", ""))
        for result in self.batch({"code": code} for code in ("import math; math.cube", "'a'.encode('nonsense')")):
            self.assertNotIn("unsupported", result)

    def test_paths_outside_the_grants(self) -> None:
        attempts = {
            "open('/etc/passwd')": "FileNotFoundError",
            "open('/data/out', 'w')": "FileNotFoundError",
            "import os; os.listdir('/data')": "FileNotFoundError",
            f"open('{self.folder}/out', 'w')": "PermissionError",
        }
        results = self.batch(({"code": code} for code in attempts), "--allow-read", ".")
        self.assertEqual([each["exception"]["type"] for each in results], list(attempts.values()))
        for each in results:
            self.assertIn("grant its folder with --allow-", each["exception"]["message"])
