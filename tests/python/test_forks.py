"""Forks of a session, and runs that pause."""

import copy
import os
import pickle
import signal
import threading
from typing import Any

from package_harness import ENDLESS, SessionTest, is_alive, job_processes, wait_until

import fathom


def approve(*_: object, **__: object) -> None:
    raise fathom.Pause


class Forks(SessionTest):
    def test_all_comes_along_and_then_parts(self) -> None:
        self.session.write_file("tool.py", "items = []")
        self.value_of(
            "import tool\nstream = (n for n in range(9)); next(stream)\nfile = open('f', 'w+'); file.write('a')"
        )
        branch = self.session.fork()
        step = "tool.items.append(x); file.write(x); file.seek(0); next(stream), tool.items, file.read(), twice(x)"
        for session, letter in ((branch, "b"), (self.session, "c")):
            result = session.run(step, {"x": letter}, functions={"twice": lambda text: 2 * text})
            self.assertEqual(result.value, (1, [letter], "a" + letter, 2 * letter))

    def test_it_outlives_its_original_and_keeps_its_limits(self) -> None:
        first = self.make_session(time_limit=0.05, functions={"f": abs}, call_limit=1)
        second = first.fork()
        first.close()
        third = second.fork()
        second.close()
        self.assertEqual([third.run(code).status for code in (ENDLESS, "f(1); f(2)")], ["time_limit", "call_limit"])
        threading.Timer(0.05, third.interrupt).start()
        self.assertEqual(third.run(ENDLESS, time_limit=60).status, "interrupted")

    def test_a_copy_is_no_alias(self) -> None:
        self.value_of("x = 1")
        for branch in (copy.copy(self.session), copy.deepcopy(self.session)):
            self.assertEqual(branch.run("x += 1; x").value, 2)
        self.assertRaisesRegex(TypeError, "dump", pickle.dumps, self.session)

    def test_forks_end_with_their_objects_and_their_pool(self) -> None:
        pool = self.make_pool(1)
        session = pool.session()
        before = set(job_processes(pool))
        branch = session.fork()
        (process,) = set(job_processes(pool)) - before
        del branch
        wait_until(lambda: not is_alive(process))
        branch = session.fork()
        (process,) = set(job_processes(pool)) - before
        os.kill(process, signal.SIGKILL)
        self.assertEqual((branch.run("1").status, session.run("1").status), ("internal_error", "ok"))
        branch = session.fork()
        processes = job_processes(pool)
        pool.close()
        wait_until(lambda: not any(map(is_alive, processes)))

    def test_each_has_its_own_place_in_a_granted_file(self) -> None:
        folder = self.make_folder()
        (folder / "f").write_bytes(b"abcd")
        session = self.make_session(allow_write=folder)
        session.run("import os; file = os.open(path, os.O_RDONLY); os.read(file, 1)", {"path": str(folder / "f")})
        session.run("log = open(path + '.log', 'a'); log.write('once')")
        branch = session.fork()
        self.assertEqual([each.run("os.read(file, 2)").value for each in (branch, session)], [b"bc", b"bc"])
        self.assertEqual(branch.run("log.close(); open(path + '.log').read()").value, "once")


class Pauses(SessionTest):
    def setUp(self) -> None:
        self.session = self.make_session(functions={"approve": approve, "later": fathom.awaitable(approve)})

    def test_a_value_or_an_error_resumes_it(self) -> None:
        result = self.session.run("print(1); x = approve('pay', sum=3); print(2); approve(x)")
        self.assertEqual((result.status, result.ok, result.stdout), ("paused", False, "1\n"))
        self.assertEqual(result.call, fathom.Call("approve", ["pay"], {"sum": 3}))
        result = self.session.resume("yes")
        self.assertEqual(
            (result.stdout, result.call, self.session.call), ("2\n", *[fathom.Call("approve", ["yes"], {})] * 2)
        )
        result = self.session.resume(error=PermissionError("no"))
        self.assertEqual(
            (result.exception, self.session.call), (fathom.ExceptionInfo("PermissionError", "no", 1), None)
        )

    def test_misuse_loses_nothing(self) -> None:
        self.assertRaisesRegex(fathom.UsageError, "not paused", self.session.resume, 1)
        self.session.run("approve()")
        self.assertRaisesRegex(fathom.UsageError, "paused", self.session.run, "1")
        cycle: list[Any] = []
        cycle.append(cycle)
        self.assertRaisesRegex(fathom.UsageError, "cyclic", self.session.resume, cycle)
        self.assertEqual(self.session.resume(7).value, 7)

    def test_an_interrupt_gives_it_up(self) -> None:
        self.session.run("x = 1; approve(); x = 2")
        self.session.interrupt()
        self.assertIsNone(self.session.call)
        self.assertEqual(self.value_of("x"), 1)

    def test_its_clocks_stand_still(self) -> None:
        self.session.run("approve()\nfor _ in range(100_000): pass", wall_limit=0.5)
        threading.Event().wait(0.6)
        self.assertEqual(self.session.resume().status, "ok")

    def test_each_fork_takes_its_own_answer(self) -> None:
        self.session.run("approve() * 2")
        self.assertEqual([self.session.fork().resume(answer).value for answer in (1, "a")], [2, "aa"])
        self.assertEqual(self.session.resume(error=fathom.Stop(5)).value, 5)

    def test_calls_that_wait_together_pause_in_turn(self) -> None:
        result = self.session.run("import asyncio; await asyncio.gather(later(1), later(2), later(3))")
        while result.call is not None:
            result = self.session.resume(result.call.args[0] * 10)
        self.assertEqual(result.value, [10, 20, 30])
