"""Sessions: their state, their limits and their host functions."""

import asyncio
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from package_harness import ENDLESS, SessionTest

import fathom


class State(SessionTest):
    def test_it_lasts(self) -> None:
        self.assertIsNone(self.value_of("import math\ndef f(): return x + 1", inputs={"x": 1}))
        self.assertEqual(self.value_of("x += 1\n[f() for _ in 'ab'], math.floor(2.5)"), ([3, 3], 2))
        self.assertEqual(self.value_of("'text'"), "text")
        self.assertIn("NameError", self.make_session().run("x").stderr)

    def test_each_run_has_its_own_output_and_costs(self) -> None:
        first = self.session.run("import sys\nfor i in range(10000): pass\nprint('a'); print('b', file=sys.stderr)")
        second = self.session.run("sys.stdout.buffer.write(b'c\\xff')")
        self.assertEqual((first.stdout, first.stderr, second.stdout, second.stderr), ("a\n", "b\n", "c\ufffd", ""))
        self.assertGreater(first.steps, 10 * second.steps)

    def test_an_exception_leaves_it_usable(self) -> None:
        self.value_of("def f():\n    return 1 / 0")
        result = self.session.run("x = 1\nf()")
        self.assertEqual(result.exception, fathom.ExceptionInfo("ZeroDivisionError", "division by zero", 2))
        self.assertIn('File "<run 1>", line 2, in f\n    return 1 / 0', result.stderr)
        self.assertIn("SyntaxError", self.exception_of("x = 2\n(yield)"))
        self.assertIn("RecursionError", self.exception_of("def g(): g()\ng()"))
        self.assertEqual(self.session.run("import numpy").missing_module, "numpy")
        self.assertEqual(self.value_of("x"), 1)

    def test_exits_leave_it_usable(self) -> None:
        endings = [self.session.run(code) for code in ("x = 1; exit(3)", "import os; os._exit(4)", "exit()")]
        self.assertEqual([(each.status, each.exit_code) for each in endings], [("exit", 3), ("exit", 4), ("ok", 0)])
        self.assertEqual(self.value_of("x, input()", stdin="a"), (1, "a"))

    def test_standard_input(self) -> None:
        self.assertEqual(self.value_of("import os; copy = os.dup(0); input()", stdin="a\nb\nc"), "a")
        self.assertEqual(self.value_of("input()"), "b")
        self.assertEqual(self.value_of("os.read(copy, 1), input()", stdin=b"d" * 100), (b"d", "d" * 99))

    def test_prelude_files_and_seed(self) -> None:
        options = {"prelude": "import random, tool", "files": {"tool.py": "n = 7"}, "seed": 3}
        first, second = (self.make_session(**options).run("tool.n, random.random()").value for _ in range(2))
        self.assertEqual((first[0], first), (7, second))
        self.assertNotEqual(*(self.make_session().run("import random; random.random()").value for _ in range(2)))

    def test_written_files_arrive_with_the_result(self) -> None:
        folder = self.make_folder()
        with self.make_pool(allow_write=folder).session() as session:
            session.run("file = open(path, 'w'); file.write('x')", {"path": str(folder / "f")})
            self.assertEqual((folder / "f").read_text(), "x")

    def test_threads_last_between_runs(self) -> None:
        self.value_of("from concurrent.futures import ThreadPoolExecutor; pool = ThreadPoolExecutor(2)")
        for number in range(3):
            self.assertEqual(self.value_of(f"pool.submit(abs, -{number}).result()"), number)

    def test_threads_of_the_caller_take_turns(self) -> None:
        with ThreadPoolExecutor(4) as threads:
            values = threads.map(lambda number: self.session.run("x", {"x": number}).value, range(200))
            self.assertEqual(list(values), list(range(200)))

    def test_a_result_with_a_huge_int_can_be_shown(self) -> None:
        self.assertIn("status='ok'", repr(self.session.run("[10**5000]")))

    def test_a_run_can_lift_a_limit(self) -> None:
        session = self.make_session(step_limit=100)
        self.assertEqual(session.run("sum(i for i in range(999))", step_limit="none").value, 498501)

    def test_misuse_raises(self) -> None:
        names: Any = ["x"]
        self.assertRaisesRegex(TypeError, "inputs must be a dict", self.session.run, "1", inputs=names)
        self.assertRaisesRegex(TypeError, "functions must be a dict", self.pool.session, names)
        self.assertRaisesRegex(fathom.UsageError, "identifier", self.session.run, "", {"a b": 1})
        self.assertRaisesRegex(fathom.UsageError, "time_limit", self.session.run, "", time_limit=0)
        self.assertRaisesRegex(fathom.UsageError, "^memory_limit needs", self.pool.session, memory_limit="x")
        self.assertRaisesRegex(TypeError, "callable", self.session.add_function, "f", 1)
        self.assertEqual(self.value_of("1"), 1)
        self.session.close()
        self.assertRaisesRegex(fathom.SessionEnded, "it was closed", self.session.run, "")


class Limits(SessionTest):
    def test_they_apply_to_each_run(self) -> None:
        self.session = self.make_session(step_limit=5000, output_limit=10)
        for _ in range(5):
            self.value_of("for i in range(2000): pass\nprint('12345678')")
        self.assertEqual(self.session.run("print('x' * 20)").status, "output_limit")
        self.value_of("for i in range(20000): pass", step_limit=10**6)
        self.assertIn("step limit of 5000", self.session.run(ENDLESS).detail or "")

    def test_it_goes_on_with_what_was_changed(self) -> None:
        result = self.session.run("n = 0\nwhile True: n += 1", time_limit=0.05)
        self.assertEqual(result.detail, "The time limit of 0.05 s was reached at line 2 of <run 1>, in <module>.")
        self.assertGreater(self.value_of("n"), 0)

    def test_output_can_be_cut(self) -> None:
        self.session = self.make_session(output_limit=5, truncate_output=True)
        result = self.session.run("for i in range(100): print(i)\ni")
        self.assertEqual((result.status, result.stdout, result.value, result.truncated), ("ok", "0\n19\n", 99, True))
        self.assertFalse(self.session.run("print(1)").truncated)

    def test_a_memory_limit_ends_it(self) -> None:
        for limit, code in (("40M", "x = []\nwhile True: x.append([0] * 99)"), ("8M", "bytes(10**9)"), (1000, "")):
            session = self.make_session(memory_limit=limit)
            self.assertEqual(session.run(code).status, "memory_limit")
            self.assertTrue(session.ended)
            self.assertRaisesRegex(fathom.SessionEnded, "memory limit", session.run, "1")

    def test_interrupt(self) -> None:
        self.session.interrupt()
        self.value_of("import time")
        for code in (ENDLESS, "time.sleep(1000)", "10 ** 10 ** 8"):
            self.session.add_function("soon", lambda: threading.Timer(0.01, self.session.interrupt).start())
            self.assertEqual(self.session.run("soon()\n" + code, time_limit=1000).status, "interrupted")
            self.session.interrupt()  # too late for that run, and not meant for the next
            self.assertEqual(self.value_of("time.sleep(0.01); 1"), 1)

    def test_closing_it_from_another_thread(self) -> None:
        threading.Timer(0.02, self.session.close).start()
        self.assertRaises(fathom.SessionEnded, self.session.run, ENDLESS, time_limit=1000)

    def test_looking_for_cycles_in_garbage_delays_no_stop(self) -> None:
        self.value_of(
            "import gc, random; items = [[] for _ in range(20_000)]; random.shuffle(items)\n"
            "copies = [items.copy() for _ in range(500)]"
        )
        result = self.session.run("del items, copies\nwhile True: gc.collect()", time_limit=0.05)
        self.assertEqual(result.status, "time_limit")
        self.assertLess(result.cpu_seconds, 0.4)


class Refusal(LookupError):
    def __init__(self, who: str, why: str) -> None:
        super().__init__(f"{who}: {why}")


class HostFunctions(SessionTest):
    def test_arguments_and_keywords(self) -> None:
        self.session = self.make_session(functions={"echo": lambda *args, **kwargs: (args, kwargs)})
        self.assertEqual(self.value_of("echo(1, [2], key={3})"), ((1, [2]), {"key": {3}}))
        self.assertEqual(self.value_of("list(map(echo, 'a')), echo.__name__"), ([(("a",), {})], "echo"))

    def test_they_can_be_added_and_replaced(self) -> None:
        self.assertIn("NameError", self.exception_of("f()"))
        self.session.add_function("f", lambda: 1)
        self.assertEqual(self.value_of("g = f; f()"), 1)
        self.assertEqual(self.value_of("f(), g()", functions={"f": lambda: 2}), (2, 2))

    def test_async_ones(self) -> None:
        async def double(number: int) -> int:
            await asyncio.sleep(0)
            return 2 * number

        async def from_a_running_loop() -> Any:
            return self.value_of("double(3)")

        self.assertEqual(self.value_of("double(double(1))", functions={"double": double}), 4)
        self.assertEqual(asyncio.run(from_a_running_loop()), 6)

    def test_exceptions(self) -> None:
        errors = [KeyError("k"), FileNotFoundError(2, "Absent", "f"), Refusal("a", "b"), ValueError(self)]
        errors += [UnicodeDecodeError("utf-8", b"x", 0, 1, "bad"), StopIteration()]

        def fail(index: int) -> None:
            raise errors[index]

        self.session.add_function("fail", fail)
        for index, error in enumerate(errors):
            self.assertEqual(self.exception_of(f"fail({index})"), f"{type(error).__name__}: {error}")
        self.assertEqual(self.value_of("try: fail(2)\nexcept LookupError as e: text = str(e)\ntext"), "a: b")
        self.assertIn("TypeError", self.exception_of("fail()"))

    def test_stop(self) -> None:
        def final_answer(answer: object) -> None:
            raise fathom.Stop(answer)

        self.session.add_function("final_answer", final_answer)
        result = self.session.run("x = 1; print('a')\ntry: final_answer([x])\nfinally: x = 2")
        self.assertEqual((result.status, result.value, result.stopped, result.stdout), ("ok", [1], True, "a\n"))
        self.assertEqual(self.session.run("done(7); 8", functions={"done": fathom.Stop}).value, 7)
        later = self.session.run("x")
        self.assertEqual((later.value, later.stopped), (2, False))

    def test_their_time_is_not_counted(self) -> None:
        def burn() -> None:
            deadline = time.monotonic() + 0.1
            while time.monotonic() < deadline:
                pass

        self.value_of("burn(); burn()\nfor i in range(50000): pass", functions={"burn": burn}, time_limit=0.1)

    def test_a_loop_of_calls_meets_the_time_limit(self) -> None:
        result = self.session.run("while True: f()", functions={"f": int}, time_limit=0.02)
        self.assertEqual((result.status, self.session.ended), ("time_limit", False))

    def test_their_number_can_be_limited(self) -> None:
        calls: list[int] = []
        self.session = self.make_session(functions={"note": calls.append}, call_limit=3)
        result = self.session.run("for i in range(9):\n try: note(i)\n except BaseException: pass")
        self.assertEqual((result.status, calls), ("call_limit", [0, 1, 2]))
        self.assertEqual(result.detail, "The limit of 3 host calls was reached at line 2 of <run 1>, in <module>.")
        self.assertEqual(self.value_of("note(i); i"), 3)

    def test_what_is_not_an_exception_reaches_the_caller(self) -> None:
        def leave() -> None:
            raise SystemExit

        self.assertRaises(SystemExit, self.session.run, "x = 1; leave(); x = 2", functions={"leave": leave})
        self.assertEqual(self.value_of("x"), 1)

    def test_they_cannot_use_their_own_session(self) -> None:
        functions = {"again": self.session.run, "other": lambda code: self.pool.run(code).stdout}
        self.assertIn("cannot run code in the session", self.exception_of("again('1')", functions=functions))
        self.assertEqual(self.value_of("other('print(1)')"), "1\n")

    def test_calls_while_a_value_is_being_sent(self) -> None:
        self.session.add_function("echo", lambda value: value)
        self.assertIn("RuntimeError", self.exception_of("class A:\n def __repr__(self): return echo('a')\nA()"))
        code = """
            import threading, time
            class Slow:
                def __repr__(self): time.sleep(0.002); return "slow"
            got = []
            threads = [threading.Thread(target=lambda n=n: got.append(echo([n, Slow()]))) for n in range(4)]
            for thread in threads: thread.start()
            for thread in threads: thread.join()
            sorted(got)
        """
        self.assertEqual(self.value_of(code), [[number, fathom.Repr("Slow", "slow")] for number in range(4)])
