"""What a job can see of the machine, of other jobs, and of the worker that it was forked from."""

import os
import shutil
import unittest

from batch_harness import BatchTest, from_lines, to_lines
from harness import FATHOM

NOBODY = 65534


class WallTest(BatchTest):
    def setUp(self) -> None:
        super().setUp()
        self.secret = self.write("secret", "contents")
        self.folder.chmod(0o777)
        self.secret.chmod(0o666)

    def test_machine_is_out_of_reach(self) -> None:
        programs = [
            f"print(open({str(self.secret)!r}).read())",
            f"open({str(self.secret)!r}, 'w')",
            "import os; os.fork()",
            "import subprocess; subprocess.run(['./absent'])",
            "import socket; socket.socket()",
        ]
        for result in self.batch({"code": code} for code in programs):
            self.assertIn(result["exception"]["type"], ("PermissionError", "FileNotFoundError"))
        for code in programs:
            self.assertIn(b"PermissionError", self.command("-c", code).stderr)
        self.assertEqual(self.secret.read_text(), "contents")

    def test_grants(self) -> None:
        jobs = [{"code": f"print(open({str(self.secret)!r}, {mode!r}).read())"} for mode in ("r", "r+")]
        self.assertEqual([each["stdout"] for each in self.batch(jobs, "--allow-read", ".")], ["contents\n", ""])
        self.assertEqual([each["stdout"] for each in self.batch(jobs, "--allow-write", ".")], ["contents\n"] * 2)

    def test_import_path(self) -> None:
        self.write("package.py", "NAME = 1")
        (result,) = self.batch([{"code": "import package; print(package.NAME)"}], "--path", ".")
        self.assertEqual(result["stdout"], "1\n")

    def test_environment(self) -> None:
        job = to_lines([{"code": "import os; print(dict(os.environ))"}])
        done = self.command("batch", "--env", "SHOWN", stdin=job, env={"SHOWN": "1", "HIDDEN": "2"})
        self.assertEqual(from_lines(done.stdout)[0]["stdout"], "{'SHOWN': '1'}\n")

    def test_nothing_passes_to_the_next_job(self) -> None:
        code = "import math, os; print(math.pi, os.listdir('/tmp')); math.pi = 3; open('/tmp/left', 'w')"
        outputs = {result["stdout"] for result in self.batch([{"code": code}] * 5)}
        self.assertEqual(outputs, {"3.141592653589793 []\n"})


@unittest.skipUnless(os.geteuid() == 0, "the tests above have run as an ordinary user")
class OrdinaryUserWallTest(WallTest):
    user = NOBODY

    def setUp(self) -> None:
        super().setUp()
        self.binary = shutil.copy(FATHOM, self.folder)


class TemplateTest(BatchTest):
    def test_child_is_jailed_and_has_no_environment(self) -> None:
        conversation = self.converse()
        _, child = conversation.start_sleeping_job()
        with open(f"/proc/{child}/status") as status, open(f"/proc/{child}/environ") as environment:
            self.assertIn("Seccomp:\t2", status.read())
            self.assertEqual(environment.read(), "")

    def test_jobs_run_as_single_programs_do(self) -> None:
        programs = [
            "import sys; print(sorted(sys.modules))",
            "import collections; print(hasattr(collections, 'abc'))",
            "import collections.abc, os.path; print(collections.abc.Set, os.path.join('a', 'b'))",
            "import statistics, random; print(random.random(), random.Random().random())",
            "import sys, typing, json, dataclasses, threading; print(sorted(sys.modules))",
            "import sys, heapq; old = heapq; del sys.modules['heapq']; import heapq; print(old is heapq)",
            "import re; print(re.sub('a+', 'b', 'caat'))",
        ]
        for code, result in zip(
            programs, self.batch(({"code": code} for code in programs), "--seed", "7"), strict=True
        ):
            with self.subTest(code):
                self.assertEqual(result["stdout"], self.fathom("--seed", "7", "-c", code).stdout)

    def test_steps_are_those_of_a_new_interpreter(self) -> None:
        code = "from typing import *\nimport re, random, fractions\nre.findall('a+', 'ca'), fractions.Fraction(2, 4)"
        forked, new = self.batch({"code": code, "limits": {"memory": size}} for size in ("1G", "2G"))
        self.assertEqual(forked["steps"], new["steps"])

    def test_random_differs_without_a_seed(self) -> None:
        results = self.batch([{"code": "import random; print(random.random())"}] * 6)
        self.assertEqual(len({result["stdout"] for result in results}), 6)

    def test_collections_leave_the_preloaded_modules_whole(self) -> None:
        code = "import gc\nfor _ in 1, 2: [[n] for n in range(9999)]; gc.collect()\nimport json; print(json.dumps([1]))"
        self.assertEqual(self.job(code)["stdout"], "[1]\n")
