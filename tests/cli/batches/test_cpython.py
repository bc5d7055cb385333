"""--python in a batch: which engine gets a job, and how a job fares on CPython."""

from batch_harness import Record
from cpython_harness import PYTHON, CPythonTest
from harness import FATHOM
from older_kernels import LANDLOCK_CREATE_RULESET, UNSHARE, refuse_calls


class RoutingTest(CPythonTest):
    def test_jobs_that_need_cpython(self) -> None:
        programs = [
            "print('once'); import syslog",
            "print('once')\ntry: import _hashlib\nexcept ImportError: print('lost')",
            "import threading; print('once'); threading.Thread(target=lambda: __import__('_hashlib')).start()",
            "print('once')\ntry: import absent_in_both\nexcept ImportError: import syslog",
        ]
        for result in self.routed({"code": code} for code in programs):
            self.assert_has(result, engine="cpython", status="ok", stdout="once\n", stderr="", unsupported=None)
        self.assertIn("4 on CPython", self.summary)

    def test_jobs_that_stay(self) -> None:
        plain, probing, absent, many = self.routed(
            {"code": code}
            for code in (
                "print(1)",
                "import hashlib, uuid",  # each tries for a C accelerator
                "import absent_in_both",
                "for n in range(20):\n try: __import__(f'absent{n}')\n except ImportError: print(end='.')",
            )
        )
        self.assert_has(plain, engine="fathom", stdout="1\n")
        self.assert_has(probing, engine="fathom", status="ok")
        self.assert_has(absent, engine="fathom", status="exception", missing_module="absent_in_both")
        self.assert_has(many, engine="fathom", status="ok", stdout="." * 20)

    def test_import_in_a_test(self) -> None:
        tests = [{"code": f"import syslog\nassert double(2) == {answer}"} for answer in (4, 5)]
        (result,) = self.routed([{"code": "def double(x): return 2 * x", "tests": tests}])
        self.assertEqual([test["passed"] for test in result["tests"]], [True, False])
        self.assert_has(result, engine="cpython")

    def test_granted_folder_changes_once(self) -> None:
        log = self.folder / "log"
        code = f"with open({str(log)!r}, 'a') as log: log.write(input())\nimport syslog"
        (result,) = self.routed([{"code": code, "stdin": "x"}], "--allow-write", ".")
        self.assert_has(result, engine="cpython", status="ok")
        self.assertEqual(log.read_text(), "x")

    def test_forcing(self) -> None:
        jobs = [{"code": "", "engine": "cpython"}, {"code": "import syslog", "engine": "fathom"}, {"code": ""}]
        self.assertEqual([each["engine"] for each in self.routed(jobs)], ["cpython", "fathom", "fathom"])
        results = self.routed(jobs, "--engine", "cpython")
        self.assertEqual([each["engine"] for each in results], ["cpython", "fathom", "cpython"])

    def test_steps_and_profiles_are_refused(self) -> None:
        steps, profile, plain = self.routed(
            [
                {"code": "import syslog", "limits": {"steps": 10**9}},
                {"code": "import syslog", "profile": "cpython3.9"},
                {"code": "", "limits": {"steps": 10**9}},
            ]
        )
        self.assertEqual([each["status"] for each in (steps, profile, plain)], ["invalid_job", "invalid_job", "ok"])
        self.assertIn("cannot have a step limit", steps["detail"])
        self.assertIn("cannot have a profile", profile["detail"])

    def test_summary_names_the_option(self) -> None:
        self.assertIn("unsupported", self.job("import syslog"))
        self.assertIn("--python", self.summary)
        self.job("")
        self.assertNotIn("--python", self.summary)

    def test_packages_and_preloads(self) -> None:
        self.write("packages/native.py", "import os, syslog; LOADER = os.getpid()")
        job = {"code": "import native, os; print(native.LOADER == os.getpid())"}
        self.assert_has(self.routed([job], "--path", "packages")[0], engine="cpython", stdout="True\n")
        self.assert_has(self.routed([job], "--path", "packages", "--preload", "native")[0], stdout="False\n")
        self.assert_refused("absent", "batch", "--python", PYTHON, "--preload", "absent")


class OptionTest(CPythonTest):
    def test_what_is_no_python(self) -> None:
        for path in ("./absent", self.folder, self.write("text", "hello"), "/bin/true", FATHOM):
            for arguments in (("batch", "--python", path), ("--python", path, "-c", "print(1)")):
                done = self.command(*arguments, stdin=b'{"code": ""}\n')
                self.assertEqual((done.returncode, done.stdout, done.stderr.count(b"\n")), (2, b"", 1), done.stderr)
                self.assertIn(b"--python needs a Python", done.stderr)

    def test_engine(self) -> None:
        self.assert_refused("--python", "batch", "--engine", "cpython")
        self.assert_refused("--python", "--engine", "cpython", "-c", "")
        self.assert_refused("fathom or cpython", "--engine", "other", "-c", "")

    def test_virtual_environment_by_name(self) -> None:
        self.write("venv/pyvenv.cfg", "home = " + PYTHON.rpartition("/")[0])
        (self.folder / "venv/bin").mkdir()
        (self.folder / "venv/bin/chosen").symlink_to(PYTHON)
        code = "import sys; print(sys.prefix)"
        options = ("--python", "chosen", "--engine", "cpython", "-c", code)
        done = self.command(*options, env={"PATH": str(self.folder / "venv/bin")})
        self.assertEqual(done.stdout.decode(), f"{self.folder}/venv\n", done.stderr)

    def test_kernel_without_a_wall(self) -> None:
        for options, code in (((), 2), (("--no-jail",), 0)):
            arguments = ("--python", PYTHON, *options, "-c", "import syslog")
            done = self.command(*arguments, preexec_fn=lambda: refuse_calls(UNSHARE, LANDLOCK_CREATE_RULESET))
            self.assertEqual(done.returncode, code, done.stderr)
            self.assertEqual(b"namespaces or Landlock" in done.stderr, code == 2)


class RunningTest(CPythonTest):
    def test_results_are_as_on_fathom(self) -> None:
        jobs: list[Record] = [
            {"code": "import sys; print(sys.argv, __name__, __file__, repr(sys.path[0]), sys.getrecursionlimit())"},
            {"code": "def f():\n    raise KeyError('é')\nprint(1)\nf()"},
            {"code": "import json\njson.loads('{')"},
            {"code": "x = 1\nx ="},
            {"code": "import sys; sys.exit(3)"},
            {"code": "import sys; sys.exit('why')"},
            {"code": "import os; os._exit(4)"},
            {"code": "raise MemoryError"},
            {"code": "import absent_in_both"},
            {"code": "print(open(0).read(), end='')", "stdin": "a\r\nb" * 50_000},
            {"code": "print(open('/dev/stdin').read())", "stdin": "text"},
            {"code": "import atexit, threading; atexit.register(print, 2); threading.Timer(0.01, print, [1]).start()"},
            {"code": "class A:\n    def __del__(self): print('gone')\na = A()"},
            {"code": "f = open('a', 'w'); f.write(open('d/b').read())", "files": {"d/b": "x"}, "fetch_files": ["a"]},
            {"code": "import random; print(random.NAME)", "files": {"random.py": "NAME = 1"}},
            {"code": "import random; print(random.random())", "seed": 5},
            {"code": "print(helper)", "prelude": "helper = 1"},
            {"code": "def f(n): return n and f(n - 1)\nprint(f(50_000))", "limits": {"recursion": 60_000}},
            {"code": "def f(n): return n and f(n - 1)\nprint(f(998))\nf(1005)"},
            {"code": "import asyncio; print(asyncio.run(asyncio.sleep(0, 7)))"},
        ]
        keys = ("status", "exit_code", "stdout", "exception", "missing_module", "files")
        ours, theirs = (self.routed(jobs, "--engine", engine) for engine in ("fathom", "cpython"))
        for job, expected, result in zip(jobs, ours, theirs, strict=True):
            with self.subTest(job["code"]):
                self.assert_has(result, engine="cpython", **{key: expected.get(key) for key in keys})
        self.assertEqual(theirs[1]["stderr"].count('File "'), 2)
        self.assertIn("raise KeyError('é')", theirs[1]["stderr"])

    def test_random_differs_without_a_seed(self) -> None:
        results = self.routed([{"code": "import random, syslog; print(random.random())"}] * 6)
        self.assertEqual(len({result["stdout"] for result in results}), 6)

    def test_time_limit(self) -> None:
        programs = [
            "while True: pass",
            "import time; time.sleep(600)",
            "import threading; threading.Thread(target=threading.Event().wait).start()",
            "import signal; signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals()); signal.pause()",
            "import os, signal; os.kill(os.getpid(), signal.SIGSTOP)",
        ]
        jobs = ({"code": f"print(1, flush=True)\n{code}", "limits": {"time": 0.3}} for code in programs)
        for result in self.routed(jobs, "--engine", "cpython"):
            self.assert_has(result, status="time_limit", exit_code=124, stdout="1\n")

    def test_memory_limit(self) -> None:
        programs = [
            "blocks = []\nwhile True: blocks.append(b'x' * 10**6)",
            "bytearray(10**13)",
            "import ctypes, threading; threading.Timer(0.1, lambda: b'x' * 10**9).start()\n"
            "ctypes.CDLL(None).pthread_exit(0)",
            "for n in range(500): open(str(n), 'wb').write(b'x' * 10**6)",
        ]
        jobs = ({"code": code, "limits": {"memory": "64M"}} for code in [*programs, "block = b'x' * 30_000_000"])
        *over, under = self.routed(jobs, "--engine", "cpython")
        self.assertEqual([result["status"] for result in (*over, under)], ["memory_limit"] * 4 + ["ok"])

    def test_output_limit(self) -> None:
        self.assert_has(self.forced("while True: print(end='x')", limits={"output": 9}), stdout="x" * 9)
        result = self.forced("open('a', 'w').write('x' * 10)", limits={"output": 9}, fetch_files=["a"])
        self.assert_has(result, status="output_limit")

    def test_crashes(self) -> None:
        programs = ["import ctypes; ctypes.string_at(0)", "import ctypes; ctypes.pythonapi.Py_FatalError(b'oh')"]
        fault, abort, after = self.routed(({"code": code} for code in [*programs, "import ctypes"]), "-j1")
        self.assertEqual([each["status"] for each in (fault, abort, after)], ["crashed", "crashed", "ok"])
        self.assertIn("SIGSEGV", fault["detail"])
        self.assertIn("Fatal Python error: oh", abort["detail"])

    def test_stray_writes_forge_nothing(self) -> None:
        code = "import os\nfor n in range(3, 300):\n    try: os.write(n, b'end' * 999)\n    except OSError: pass\n1 / 0"
        self.assertEqual(self.forced(code)["exception"]["type"], "ZeroDivisionError")


class JudgingTest(CPythonTest):
    def test_calls(self) -> None:
        code = "def f(n):\n    print(n)\n    while n == 2: pass\n    return n"
        tests = [{"call": "f", "args": [n], "expected": expected} for n, expected in ((0, 0), (1, 9), (2, 2), (3, 3))]
        result = self.forced(code, tests=tests, limits={"time": 0.3})
        self.assertEqual([test["passed"] for test in result["tests"]], [True, False, False, True])
        self.assertEqual([test["status"] for test in result["tests"]], ["ok", "ok", "time_limit", "ok"])

    def test_early_exit_does_not_pass(self) -> None:
        result = self.forced("import os\ndef f(): os._exit(0)", tests=[{"code": "assert f()"}])
        self.assert_has(result, passed=False)
