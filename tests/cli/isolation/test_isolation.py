"""What a job can see of the machine, of other jobs, and of the worker that it was forked from."""

import os
import shutil
import socket
import subprocess
import unittest
from pathlib import Path
from typing import Any

from batch_harness import BatchTest, from_lines, to_lines
from cpython_harness import PYTHON
from harness import FATHOM
from older_kernels import UNSHARE, refuse_calls

NOBODY = 65534
REFUSALS = ("PermissionError", "FileNotFoundError")

as_root = unittest.skipUnless(os.geteuid() == 0, "the other tests have run as an ordinary user")


class WallTest(BatchTest):
    engine_options: tuple[str, ...] = ()
    has_namespaces = True

    def setUp(self) -> None:
        super().setUp()
        self.secret = self.write("secret", "contents")
        self.folder.chmod(0o777)
        self.secret.chmod(0o666)
        if self.user is not None:
            self.binary = shutil.copy(FATHOM, self.folder)
            os.chown(self.secret, self.user, -1)

    def command(
        self, *arguments: str | Path, stdin: bytes = b"", **options: Any
    ) -> "subprocess.CompletedProcess[bytes]":
        start = int(arguments[0] == "batch")
        arguments = (*arguments[:start], *self.engine_options, *arguments[start:])
        prepare = None if self.has_namespaces else lambda: refuse_calls(UNSHARE)
        return super().command(*arguments, stdin=stdin, preexec_fn=prepare, **options)

    def test_machine_is_out_of_reach(self) -> None:
        programs = [
            f"print(open({str(self.secret)!r}).read())",
            f"open({str(self.secret)!r}, 'w')",
            f"import os; os.truncate({str(self.secret)!r}, 0)",
            "import os; os.fork()",
            "import subprocess; subprocess.run(['./absent'])",
            "import socket; socket.socket()",
        ]
        for result in self.batch({"code": code} for code in programs):
            self.assertIn(result["exception"]["type"], REFUSALS)
        for code in programs:
            self.assertRegex(self.command("-c", code).stderr.decode(), "|".join([*REFUSALS, "Read-only"]))
        self.assertEqual(self.secret.read_text(), "contents")

    def test_grants(self) -> None:
        jobs = [{"code": f"print(open({str(self.secret)!r}, {mode!r}).read())"} for mode in ("r", "r+")]
        self.assertEqual([each["stdout"] for each in self.batch(jobs, "--allow-read", ".")], ["contents\n", ""])
        self.assertEqual([each["stdout"] for each in self.batch(jobs, "--allow-write", ".")], ["contents\n"] * 2)

    def test_what_may_be_read_cannot_be_changed(self) -> None:
        before = self.secret.stat()
        changes = ["chmod(path, 0)", "utime(path, (1, 1))", "open(path, os.O_TRUNC)", "remove(path)"]
        changes += ["fchmod(os.open(path, 0), 0)", "rename(os.path.dirname(path), 'moved')"]
        jobs = ({"code": f"import os; path = {str(self.secret)!r}; os.{change}"} for change in changes)
        self.batch(jobs, "--allow-read", ".")
        after = self.secret.stat()
        self.assertEqual((after.st_mode, after.st_mtime, after.st_size), (before.st_mode, before.st_mtime, 8))

    def test_import_path(self) -> None:
        self.write("package.py", "NAME = 1")
        (result,) = self.batch([{"code": "import package; print(package.NAME)"}], "--path", ".")
        self.assertEqual(result["stdout"], "1\n")

    def test_environment(self) -> None:
        job = to_lines([{"code": "import os; print(*os.environ)"}])
        done = self.command("batch", "--env", "SHOWN", stdin=job, env={"SHOWN": "1", "HIDDEN": "2"})
        names = from_lines(done.stdout)[0]["stdout"].split()
        self.assertEqual([name for name in names if not self.engine_options or name in ("SHOWN", "HIDDEN")], ["SHOWN"])

    def test_nothing_passes_to_the_next_job(self) -> None:
        code = "import math, os; print(math.pi, os.listdir()); math.pi = 3; open('left', 'w')"
        outputs = {result["stdout"] for result in self.batch([{"code": code}] * 5)}
        self.assertEqual(outputs, {"3.141592653589793 []\n"})


class CPythonWallTest(WallTest):
    engine_options = ("--python", PYTHON, "--engine", "cpython")

    def test_native_code_reaches_no_listener_and_no_process(self) -> None:
        listener = self.enterContext(socket.create_server(str(self.folder / "socket"), family=socket.AF_UNIX))
        (self.folder / "socket").chmod(0o777)
        bystander = self.enterContext(subprocess.Popen(["cat"], stdin=subprocess.PIPE, user=self.user))
        attempts = [
            f"socket.socketpair(type=socket.SOCK_DGRAM)[0].connect({listener.getsockname()!r})",
            f"socket.socket(socket.AF_UNIX).connect({listener.getsockname()!r})",
            f"os.kill({bystander.pid}, 9)",
            "os.kill(os.getppid(), 0)",
            f"fcntl.fcntl(1, fcntl.F_SETOWN, {bystander.pid})",
            f"resource.prlimit({bystander.pid}, resource.RLIMIT_CPU)",
            f"open('/proc/{bystander.pid}/cmdline')",
            "os.execv(sys.executable, ['python', '-V'])",
            "os.memfd_create('uncounted')",
            "mmap.mmap(-1, 4096)",
            "os.open('privileged', os.O_CREAT | os.O_WRONLY, 0o4755)",
        ]
        jobs = [{"code": f"import fcntl, mmap, os, resource, socket, sys; {attempt}"} for attempt in attempts]
        for attempt, result in zip(attempts, self.batch(jobs, "--allow-write", "."), strict=True):
            self.assertIn(result.get("exception", {}).get("type"), REFUSALS, attempt)
        self.assertIsNone(bystander.poll())

    def test_grants_that_hold_or_lie_in_tmp(self) -> None:
        link = self.folder.with_name(self.folder.name + "-link")
        link.symlink_to(self.folder)
        self.addCleanup(link.unlink)
        code = f"open('own', 'w'); print(open({str(link / 'secret')!r}).read())"
        removal = f"import os; os.remove({str(link)!r})"
        for grant in (link, self.folder.parent, "/"):
            results = self.batch(({"code": each} for each in (code, removal, code)), "-j1", "--allow-read", grant)
            self.assertEqual([result["stdout"] for result in results], ["contents\n", "", "contents\n"], results)

    def test_awkward_folders_are_emptied(self) -> None:
        deep = "import os\nfor _ in range(3000): os.mkdir('0'); os.chdir('0')"
        closed = "import os; os.makedirs('a/b'); os.mkdir('a/c', 0); os.chmod('a', 0); os.chmod('.', 0)"
        listing = "import os; print(os.listdir())"
        results = self.batch(({"code": code} for code in (deep, listing, closed, listing)), "-j1")
        self.assertEqual([result["stdout"] for result in results], ["", "[]\n"] * 2)

    def test_links_are_not_followed_for_a_job(self) -> None:
        code = f"import os; os.symlink({str(self.secret)!r}, 'file'); os.symlink({str(self.folder)!r}, 'folder')"
        result = self.job(code, fetch_files=["file", "folder/secret"])
        self.assertEqual(result["status"], "ok")
        self.assertNotIn("contents", str(result))
        self.assertEqual(self.secret.read_text(), "contents")


class LandlockWallTest(CPythonWallTest):
    has_namespaces = False

    def test_private_folder_is_removed(self) -> None:
        parent = self.make_folder()
        parent.chmod(0o777)
        job = to_lines([{"code": "import tempfile; print(tempfile.mkdtemp())"}])
        done = self.command("batch", stdin=job, env={"TMPDIR": str(parent)})
        self.assertTrue(from_lines(done.stdout)[0]["stdout"].startswith(str(parent)))
        self.assertEqual(list(parent.iterdir()), [])


@as_root
class OrdinaryUserWallTest(WallTest):
    user = NOBODY


@as_root
class OrdinaryUserCPythonWallTest(CPythonWallTest):
    user = NOBODY


@as_root
class OrdinaryUserLandlockWallTest(LandlockWallTest):
    user = NOBODY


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
