"""Sessions on CPython."""

import asyncio
import datetime
import errno
import math
import sys
import threading
import unittest
from decimal import Decimal
from importlib.util import find_spec
from typing import Any

from package_harness import ENDLESS, TIMEOUT, PackageTest, SessionTest, family_of, is_alive, server_of, wait_until

import fathom


class NativeSessionTest(SessionTest):
    @classmethod
    def setUpClass(cls) -> None:
        cls.pool = fathom.Pool(1, python=sys.executable, engine="cpython")
        cls.addClassCleanup(cls.pool.close)

    def reopen(self, functions: dict[str, Any] | None = None, **options: Any) -> None:
        self.session.close()
        self.session = self.make_session(functions=functions, **options)

    def assert_stops(self, status: str, code: str, **options: Any) -> fathom.Result:
        """And the session goes on."""
        self.session.run("kept = 7")
        result = self.session.run(code, **options)
        self.assertEqual(result.status, status, result)
        self.assertEqual(self.value_of("kept"), 7)
        return result

    def assert_has_ended(self) -> None:
        self.assertTrue(self.session.ended)
        self.assertRaises(fathom.SessionEnded, self.session.run, "1")


class CellTest(NativeSessionTest):
    def test_state_value_and_display(self) -> None:
        self.session.run("import syslog; total = first + 1", inputs={"first": 1})
        result = self.session.run("print(__name__); import os; os.write(2, b'low'); [total]")
        self.assertEqual(
            (result.value, result.display, result.stdout, result.stderr), ([2], "[2]", "__main__\n", "low")
        )
        self.assertIsNone(self.session.run("total;  # quiet").display)
        self.assertEqual(self.session.run("'x' * 20_000").display, "'" + "x" * 9996 + "...")
        nested = "[(1,), {2}, {3: frozenset({4})}, (), set()]"
        self.assertEqual(self.session.run(nested).display, nested)
        self.assertEqual(self.value_of("input(), open(0).read()", stdin="typed"), ("typed", ""))
        self.assertEqual(self.value_of("import asyncio\nawait asyncio.sleep(0, total)"), 2)

    def test_values_cross_both_ways(self) -> None:
        moment = datetime.datetime(2020, 1, 2, tzinfo=datetime.timezone.utc)
        scalars = [None, True, -(2**80), math.inf, 0.1, 'a"\\\n\ud800', b"\0", Decimal("1.50"), moment, 1j]
        given = {"$text": scalars, (1, frozenset({2})): {3}, 4: list(range(20)), 5: [0.5] * 20}
        self.assertEqual(self.value_of("given", inputs={"given": given}), given)
        self.assertEqual(self.value_of("range(3)"), fathom.Repr("range", "range(0, 3)"))
        self.assertIn("cyclic", self.exception_of("ring = []; ring.append(ring); ring"))
        self.reopen(value_limit=1000)
        self.assertEqual(self.value_of("[1] * 1000"), fathom.Repr("list", repr([1] * 1000)))
        self.assertEqual(len(self.value_of("tree = []\nfor _ in range(90): tree = [tree, tree]\ntree").text), 10_000)

    def test_failures(self) -> None:
        self.session.run("def divide(): return 1 / 0")
        result = self.assert_stops("exception", "\ndivide()")
        self.assertEqual(result.exception, fathom.ExceptionInfo("ZeroDivisionError", "division by zero", 1))
        self.assertIn('File "<run 1>", line 1, in divide\n    def divide(): return 1 / 0', result.stderr)
        self.assertNotIn("<fathom>", result.stderr)
        self.assertEqual(self.assert_stops("exit", "raise SystemExit(3)").exit_code, 3)
        self.assertRegex(self.exception_of("1 +"), "^SyntaxError")
        self.assertEqual(self.session.run("import absent").missing_module, "absent")

    def test_prelude_and_seed(self) -> None:
        self.reopen(prelude="import random", seed=1)
        self.assertEqual(self.value_of("random.random() == random.Random(1).random()"), True)

    def test_output_is_streamed(self) -> None:
        heard = []

        def listen(stream: str, text: str) -> None:
            heard.append((stream, text))
            self.session.interrupt()

        result = self.session.run("print(end='early\\n')\n" + ENDLESS, on_output=listen)
        self.assertEqual((result.status, heard), ("interrupted", [("stdout", "early\n")]))

    @unittest.skipUnless(find_spec("pandas") and find_spec("matplotlib"), "it needs pandas and Matplotlib")
    def test_table_and_chart(self) -> None:
        self.session.write_file("a.csv", "x,y\n1,2\n3,4\n")
        self.assertEqual(self.value_of("import pandas; table = pandas.read_csv('a.csv'); table.y.sum()"), 6)
        self.value_of("table.plot().figure.savefig('out.png')")
        self.assertEqual(self.session.read_file("out.png")[:4], b"\x89PNG")


class HostFunctionTest(NativeSessionTest):
    def test_calls_names_and_exceptions(self) -> None:
        def find(key: str, *, loudly: bool = False) -> str:
            """Looks it up."""
            return {"a": "A!" if loudly else "A"}[key]

        self.reopen({"store.find": find})
        self.assertEqual(self.value_of("found = store.find('a', loudly=True); store = None; found"), "A!")
        self.assertEqual(self.exception_of("store.find('b')"), "KeyError: 'b'")
        described = self.value_of("import inspect; store.find.__doc__, str(inspect.signature(store.find))")
        self.assertEqual(described, ("Looks it up.", "(key: str, *, loudly: bool = False) -> str"))

    def test_threads_and_tasks_call_in_parallel(self) -> None:
        barrier = threading.Barrier(3, timeout=TIMEOUT)

        self.reopen({"meet": lambda _: barrier.wait(), "meet_later": fathom.awaitable(barrier.wait)})
        threads = "from concurrent.futures import ThreadPoolExecutor as Pool; sorted(Pool(3).map(meet, 'abc'))"
        self.assertEqual(self.value_of(threads), [0, 1, 2])
        tasks = "import asyncio; sorted(await asyncio.gather(meet_later(), meet_later(), meet_later()))"
        self.assertEqual(self.value_of(tasks), [0, 1, 2])

    def test_awaited_call_is_cancelled(self) -> None:
        async def hang() -> None:
            await asyncio.Event().wait()

        self.reopen({"hang": fathom.awaitable(hang)})
        self.assertRegex(self.exception_of("import asyncio; await asyncio.wait_for(hang(), 0.05)"), "^TimeoutError")

    def test_stop_unwinds(self) -> None:
        def finish(value: int) -> None:
            raise fathom.Stop(value)

        self.reopen({"finish": finish})
        result = self.assert_stops("ok", "try: finish(1)\nexcept Exception: pass\nfinally: print('left')\nprint('on')")
        self.assertEqual((result.value, result.stdout), (1, "left\n"))
        result = self.assert_stops(
            "ok", "import threading; threading.Thread(target=finish, args=[2]).start()\n" + ENDLESS
        )
        self.assertEqual((result.value, result.stderr), (2, ""))

    def test_pause_and_resume(self) -> None:
        self.reopen({"ask": lambda: fathom.Pause})
        paused = self.session.run("print('before'); ask() + open('note').read()")
        self.assertEqual((paused.status, paused.stdout), ("paused", "before\n"))
        self.session.write_file("note", "!")
        self.assertEqual(self.session.resume("yes").value, "yes!")
        self.assertEqual(self.session.run("ask()").status, "paused")
        self.session.interrupt()
        self.assertEqual(self.value_of("1"), 1)


class LimitTest(NativeSessionTest):
    def test_time(self) -> None:
        result = self.assert_stops("time_limit", ENDLESS, time_limit=0.1)
        self.assertEqual(result.detail, "The time limit of 0.1 s was reached at line 1 of <run 2>, in <module>.")
        self.assert_stops("time_limit", "import time; time.sleep(600)", time_limit=0.1)
        self.assert_stops("time_limit", "import asyncio; await asyncio.sleep(600)", time_limit=0.1)
        self.assertIn("wall clock", self.assert_stops("time_limit", ENDLESS, wall_limit=0.1).detail or "")

    def test_threads_of_a_stopped_run_end(self) -> None:
        self.session.run(f"import threading\ndef spin():\n    {ENDLESS}")
        self.assert_stops(
            "time_limit", "thread = threading.Thread(target=spin); thread.start(); spin()", time_limit=0.2
        )
        self.assertEqual(self.value_of("thread.join(); thread.is_alive()"), False)

    def test_waiting_for_the_caller_is_free(self) -> None:
        self.reopen({"rest": threading.Event().wait})
        self.assertEqual(self.value_of("rest(0.6)", time_limit=0.3), False)

    def test_calls_and_output(self) -> None:
        self.reopen({"ping": lambda: None}, call_limit=3, output_limit=100)
        self.assertIn("3 host calls", self.assert_stops("call_limit", "while True: ping()").detail or "")
        self.assertEqual(self.assert_stops("output_limit", "while True: print('x')").stdout, "x\n" * 50)
        self.reopen(output_limit=100, truncate_output=True)
        result = self.assert_stops("ok", "print('a' * 500 + 'z')")
        self.assertRegex(result.stdout, r"^a+\n\[... \d+ bytes cut ...\]\na+z\n$")

    def test_program_that_does_not_stop_is_killed(self) -> None:
        result = self.session.run("import itertools; sum(itertools.count())", time_limit=0.1)
        self.assertEqual(result.status, "time_limit")
        self.assertIn("CPython was killed. The session has ended.", result.detail or "")
        self.assert_has_ended()

    def test_memory(self) -> None:
        self.reopen(memory_limit="64M")
        with self.assertRaises(OSError) as caught:
            self.session.write_file("large", bytes(65 << 20))
        self.assertEqual(caught.exception.errno, errno.ENOSPC)
        self.value_of("first = b'x' * (40 << 20)")
        self.assertEqual(self.session.run("second = b'y' * (40 << 20)").status, "memory_limit")
        self.assert_has_ended()

    def test_crash(self) -> None:
        result = self.session.run("import ctypes; print('last words'); ctypes.string_at(0)")
        self.assertEqual((result.status, result.exit_code, result.stdout), ("crashed", 139, "last words\n"))
        self.assert_has_ended()

    def test_broken_message_ends_the_session(self) -> None:
        self.reopen({"ping": lambda: None})
        result = self.session.run("ping._calls.channel.tell('call', '9', '0', 'nonsense'); ping()")
        self.assertEqual(result.status, "internal_error")
        self.assertIn("broken message", result.detail or "")

    def test_what_it_lacks_is_refused(self) -> None:
        for option in ("step_limit", "write_limit", "dump_limit"):
            with self.subTest(option), self.assertRaisesRegex(fathom.UsageError, f"^{option} is not available"):
                self.make_session(**{option: 1000})
        self.assertIn("step_limit is not available", self.exception_of("1", step_limit=1000))
        self.assertEqual(self.value_of("1", step_limit="none"), 1)


class FileTest(NativeSessionTest):
    def assert_fails(self, numbers: list[int], action: Any, *arguments: object) -> None:
        with self.assertRaises(OSError) as caught:
            action(*arguments)
        self.assertIn(caught.exception.errno, numbers)

    def test_private_files(self) -> None:
        self.reopen(files={"helper.py": "name = 'helper'"})
        large = bytes(range(256)) * 10_000
        self.session.write_file("deep/large", large)
        folder = self.value_of("import helper, os; os.rename('deep/large', helper.name); os.getcwd()")
        self.assertEqual(self.session.read_file("helper"), large)
        self.assertEqual(self.session.list_files(), [f"{folder}/helper", f"{folder}/helper.py"])
        self.assert_fails([errno.ENOENT], self.session.read_file, "absent")
        self.assert_fails([errno.EISDIR], self.session.read_file, "deep")
        self.assert_fails([errno.EACCES], self.session.read_file, "/dev/zero")
        self.assert_fails([errno.EROFS, errno.EACCES], self.session.write_file, "/elsewhere/file", "text")

    def test_data_folder(self) -> None:
        if self.value_of("import os; os.getcwd()") != "/tmp":
            self.skipTest("the jail has no namespaces")
        self.session.write_file("/mnt/data/a.csv", "1,2")
        self.assertEqual(self.value_of("open('/mnt/data/a.csv').read(), os.path.exists('a.csv')"), ("1,2", False))
        self.assertEqual(self.session.list_files(), ["/mnt/data/a.csv"])
        self.assertEqual(self.make_session().list_files(), [])

    def test_own_grants(self) -> None:
        readable, writable = self.make_folder(), self.make_folder()
        (readable / "given").write_text("text")
        self.assert_fails([errno.ENOENT, errno.EACCES], self.session.read_file, readable / "given")
        self.reopen(allow_read=readable, allow_write=writable)
        self.value_of(f"import shutil; shutil.copy({str(readable / 'given')!r}, {str(writable)!r})")
        self.assertEqual((writable / "given").read_text(), "text")
        self.assert_fails([errno.EROFS, errno.EACCES], self.session.write_file, readable / "given", "other")
        self.assertEqual(self.session.list_files(), [])


class EngineTest(PackageTest):
    def test_session_chooses_its_engine(self) -> None:
        pool = self.make_pool(1, python=sys.executable)
        with pool.session(engine="cpython") as session:
            self.assertEqual(session.run("import syslog").status, "ok")
        with self.assertRaisesRegex(fathom.UsageError, "needs --python"):
            self.make_pool(1).session(engine="cpython")

    def test_closing_leaves_no_process(self) -> None:
        pool = self.make_pool(1, python=sys.executable)
        for close in (lambda session: session.close(), lambda _: pool.close()):
            session = pool.session(engine="cpython")
            processes = session.run("import os; [os.getpid(), os.getppid()]").value
            self.assertLessEqual(set(processes), set(family_of(server_of(pool))))
            close(session)
            wait_until(lambda: not any(map(is_alive, processes)))  # noqa: B023
