"""Host functions that run together, describe themselves, stop the run, or are given up."""

import asyncio
import io
import textwrap
import threading
import zipfile
from typing import Any

from package_harness import TIMEOUT, SessionTest

import fathom

GATHER = "import asyncio\nawait asyncio.gather(*map(meet, range(8)))"
THREADS = "from concurrent.futures import ThreadPoolExecutor\nlist(ThreadPoolExecutor(8).map(meet, range(8)))"


def make_meeting(size: int = 8) -> Any:
    """It returns only once so many calls are under way."""
    barrier = threading.Barrier(size)
    return lambda number: (barrier.wait(TIMEOUT), number)[1]


def make_async_meeting() -> Any:
    arrivals = []

    async def meet(number: int) -> int:
        arrivals.append(number)
        while len(arrivals) < 8:
            await asyncio.sleep(0.001)
        return number

    return meet


def ways_to_meet() -> list[tuple[str, Any]]:
    plain = [(THREADS, make_meeting()), (THREADS, make_async_meeting())]
    return [*plain, (GATHER, fathom.awaitable(make_meeting())), (GATHER, fathom.awaitable(make_async_meeting()))]


class Together(SessionTest):
    def test_awaited_calls_and_those_of_threads(self) -> None:
        for code, meet in ways_to_meet():
            self.assertEqual(self.value_of(code, functions={"meet": meet}), list(range(8)))

    def test_in_an_async_session(self) -> None:
        async def main() -> None:
            async with fathom.AsyncPool(1) as pool:
                for code, meet in ways_to_meet():
                    async with pool.session({"meet": meet}) as session:
                        self.assertEqual((await session.run(code)).value, list(range(8)))

        asyncio.run(main())

    def test_the_main_thread_calls_on_the_thread_of_run(self) -> None:
        meeting = make_meeting(2)
        code = """
            import threading
            other = threading.Thread(target=meet)
            other.start()
            meet(), other.join()
            """
        value = self.value_of(code, functions={"meet": lambda: meeting(threading.get_ident())})
        self.assertEqual(value[0], threading.get_ident())

    def test_a_busy_program_still_hears(self) -> None:
        code = "import threading\ndone = []\nthreading.Thread(target=lambda: done.append(f())).start()\n"
        code += "while not done: pass"
        self.value_of(code, functions={"f": int})

    def test_await_at_the_top_level(self) -> None:
        self.value_of(
            "import asyncio\nqueue = asyncio.Queue()\ntask = asyncio.create_task(queue.get())\nawait queue.put(1)"
        )
        self.assertEqual(self.value_of("await task"), 1)
        self.assertEqual(self.value_of("asyncio.run(asyncio.sleep(0, 2))"), 2)
        result = self.session.run("await asyncio.sleep(0)\n1 / 0")
        self.assertEqual((result.stderr.count("File"), result.exception and result.exception.line), (1, 2))
        self.assertEqual(self.session.run("while True: await asyncio.sleep(0)", time_limit=0.05).status, "time_limit")
        self.assertEqual(self.value_of("await asyncio.sleep(0, 3)"), 3)

    def test_a_timeout_cancels_the_function(self) -> None:
        cancelled = threading.Event()

        async def hang() -> None:
            try:
                await asyncio.Event().wait()
            finally:
                cancelled.set()

        code = "import asyncio; await asyncio.wait_for(hang(), 0.05)"
        self.assertIn("TimeoutError", self.exception_of(code, functions={"hang": fathom.awaitable(hang)}))
        self.assertTrue(cancelled.wait(TIMEOUT))

    def test_none_may_run_code_in_its_own_session(self) -> None:
        self.session.add_function("nest", fathom.awaitable(lambda: self.session.run("1")))
        self.assertIn("cannot run code in the session", self.exception_of("await nest()"))


class ServiceError(Exception):
    pass


class NotFound(ServiceError, LookupError):
    def __init__(self, key: str) -> None:
        super().__init__(f"no {key}")
        self.key, self.tries, self.connection, self._token = key, [1, 2], object(), "secret"


def search(query: str, /, limit: int = 10, *, client: object = threading, tags: list[str] | None = None) -> list[str]:
    """Finds pages."""
    raise NotFound(query)


class Descriptions(SessionTest):
    def test_docstrings_and_signatures(self) -> None:
        self.value_of("import inspect", functions={"web.search": search, "web.later": fathom.awaitable(search)})
        signature = (
            "(query: str, /, limit: int = 10, *, client: object = ..., tags: list[str] | None = None) -> list[str]"
        )
        for name in ("search", "later"):
            facts = self.value_of(f"f = web.{name}; f.__name__, f.__doc__, str(inspect.signature(f))")
            self.assertEqual(facts, (name, "Finds pages.", signature))
            self.assertIn("Finds pages.", self.session.run("help(f)").stdout)
        self.assertRaisesRegex(fathom.UsageError, "cannot both", self.session.add_function, "web", search)
        self.assertRaises(fathom.UsageError, self.session.add_function, "web..search", search)

    def test_exceptions_are_caught_by_name(self) -> None:
        self.session.add_function("search", search)
        for name in ("NotFound", "ServiceError", "LookupError"):
            value = self.value_of(f"try: search('a')\nexcept {name} as error: x = str(error), vars(error)\nx")
            self.assertEqual(value, ("no a", {"key": "a", "tries": [1, 2]}))

    def test_a_class_can_be_given_before_it_is_raised(self) -> None:
        code = "for f in int, search:\n try: f('a')\n except NotFound: print(1)\n except ValueError: print(2)"
        self.assertEqual(self.session.run(code, functions={"search": search, "NotFound": NotFound}).stdout, "2\n1\n")

    def test_rebinding_lasts_for_one_run(self) -> None:
        self.assertEqual(self.value_of("f = a.b.g = 1; f", functions={"f": abs, "a.b.g": abs}), 1)
        self.assertEqual(self.value_of("x = f(-2), a.b.g(-3); del f, a; x"), (2, 3))
        self.assertEqual(self.value_of("f(-4) + a.b.g(-1)"), 5)


class Stopping(SessionTest):
    def output_of(self, code: str) -> str:
        functions: fathom.Functions = {
            "finish": fathom.Stop,
            "finish_later": fathom.awaitable(fathom.Stop),
            "echo": str,
        }
        opening = "import asyncio, concurrent.futures, contextlib, threading, time\n"
        result = self.session.run(f"{opening}{textwrap.dedent(code)}\nprint('went on')", functions=functions)
        self.assertEqual((result.status, result.stopped, result.value, result.stderr), ("ok", True, 1, ""), code)
        return result.stdout

    def test_an_archive_is_whole(self) -> None:
        self.output_of(
            "import zipfile\nwith zipfile.ZipFile('a.zip', 'w') as file:\n file.writestr('a', 'b'); finish(1)"
        )
        self.assertEqual(zipfile.ZipFile(io.BytesIO(self.session.read_file("a.zip"))).read("a"), b"b")

    def test_only_clean_up_runs(self) -> None:
        for body in (
            "finish(1)",
            "try: finish(1)\nexcept: print('caught')",
            "try: finish(1)\nexcept (SystemExit, BaseException) as error: print('caught')",
            "try: finish(1)\nexcept* BaseException: print('caught')",
            "while True:\n with contextlib.suppress(BaseException): finish(1)",
            "while True:\n try: finish(1)\n finally: continue",
            "try: finish(1)\nfinally: finish(2)",
            "try: 1 / 0\nexcept Exception:\n with contextlib.suppress(BaseException): finish(1)\n print('caught')",
            "for _ in (n for n in map(finish, [1])): pass",
            "with concurrent.futures.ThreadPoolExecutor() as pool: pool.submit(finish, 1).exception()",
            "threading.Thread(target=finish, args=[1]).start(); time.sleep(100)",
            "await asyncio.gather(finish_later(1), asyncio.sleep(100), return_exceptions=True)",
            "async def main(): await finish_later(1)\nasyncio.run(main())",
        ):
            code = f"import warnings\ntry:\n{textwrap.indent(body, ' ')}\nfinally: print(echo('cleaned'))"
            self.session.run("import warnings; warnings.simplefilter('ignore', SyntaxWarning)")
            self.assertEqual(self.output_of(code), "cleaned\n", body)

    def test_context_managers_and_tasks_are_unwound(self) -> None:
        code = """
            @contextlib.contextmanager
            def block(name):
                try: yield
                finally:
                    try: int(name)
                    except ValueError: print(name)
            async def other():
                with block("other"): await asyncio.sleep(100)
            task = asyncio.create_task(other())
            with block("main"): await finish_later(1)
            """
        self.assertEqual(self.output_of(code), "main\nother\n")

    def test_the_limits_hold_and_failures_show(self) -> None:
        self.session.add_function("finish", fathom.Stop)
        for ending, status in (("while True: pass", "time_limit"), ("1 / 0", "exception")):
            result = self.session.run(f"try: finish(1)\nfinally:\n {ending}", time_limit=0.05)
            self.assertEqual((result.status, result.stopped, result.value), (status, True, 1))
        self.assertEqual(self.value_of("try: exit()\nexcept SystemExit: x = 2\nx"), 2)


class GivingUp(SessionTest):
    def test_polling_ends(self) -> None:
        result = self.session.run("n = 0\nwhile not poll(): n += 1", functions={"poll": bool})
        self.assertEqual((result.status, self.value_of("n")), ("call_limit", 10_000))
        self.assertTrue(
            self.make_session(functions={"f": bool}, call_limit="none").run("for _ in range(10_001): f()").ok
        )

    def test_the_wall_limit_counts_host_functions(self) -> None:
        functions = {"nap": threading.Event().wait, "hang": asyncio.Event().wait}
        session = self.make_session(functions=functions, wall_limit=0.05, call_limit="none")
        for code in ("while not nap(0.01): pass", "hang()", "while True: pass", "import time; time.sleep(5)"):
            self.assertIn("0.05 s was reached on the wall clock", session.run(code).detail or "")
        self.assertTrue(session.run("nap(0.1)", wall_limit="none").ok)

    def test_an_interrupt_does_not_wait_for_an_async_function(self) -> None:
        async def hang() -> None:
            self.session.interrupt()
            await asyncio.Event().wait()

        for code, function in (("hang()", hang), ("await hang()", fathom.awaitable(hang))):
            result = self.session.run(f"print(1); {code}", functions={"hang": function})
            self.assertEqual((result.status, result.stdout), ("interrupted", "1\n"))

    def test_a_cancelled_run_keeps_its_output(self) -> None:
        async def main() -> None:
            reached = asyncio.Event()
            functions = {"mark": reached.set, "hang": asyncio.Event().wait}
            async with fathom.AsyncPool(1) as pool, pool.session(functions) as session:
                for ending in ("hang()", "while True: pass"):
                    reached.clear()
                    task = asyncio.create_task(session.run(f"print(1); mark()\n{ending}"))
                    await reached.wait()
                    task.cancel()
                    await asyncio.wait([task])
                    result = session.last_result
                    assert result is not None and task.cancelled()
                    self.assertEqual((result.status, result.stdout), ("interrupted", "1\n"))

        asyncio.run(main())
