"""A seeded property test: wherever a run is stopped, what its code held is released, and the library works again.

Each subject has a set-up, endless work, and a check. FATHOM_ROUNDS makes the test longer.
"""

import os
import random
import textwrap

from package_harness import ENDLESS, SessionTest

import fathom

ROUNDS = 10 * int(os.environ.get("FATHOM_ROUNDS", "12"))

SET_UP = """
import asyncio, contextlib, gc, sys, threading
def spin(turns=9):
    for _ in range(turns): pass
def in_thread(function):
    results = []
    thread = threading.Thread(target=lambda: results.append(function()))
    thread.start(); thread.join()
    return results[0]
def is_free(lock):
    return in_thread(lambda: lock.acquire(False) and not lock.release())
def start(*functions):
    def repeat(function):
        while True: function()
    for function in functions: threading.Thread(target=repeat, args=[function]).start()
"""

SUBJECTS = {
    "the collector": (
        "calls = []; gc.callbacks.append(lambda phase, _: (spin(300), calls.append(phase)))",
        "while True: gc.collect()",
        "calls.clear(); gc.collect(); assert calls == ['start', 'stop']",
    ),
    "generators that pass on an exception": (
        """
        def inner():
            while True:
                try: yield
                except KeyError: spin()
                except GeneratorExit: spin(); raise
        def outer(depth): yield from outer(depth - 1) if depth else inner()
        g = outer(0); frame = g.gi_frame
        """,
        "while True: g = outer(2); frame = g.gi_frame; next(g); g.throw(KeyError); g.close()",
        "assert not g.gi_running; next(g, None); g.close(); assert frame.f_lineno and g.gi_frame is None",
    ),
    "asynchronous generators": (
        """
        async def numbers():
            while True:
                try: yield spin()
                except KeyError: spin()
        def finish(request):
            with contextlib.suppress(StopIteration, StopAsyncIteration): request.send(None)
        g = numbers()
        """,
        "while True: g = numbers(); finish(anext(g)); finish(g.athrow(KeyError)); finish(g.aclose())",
        "assert not g.ag_running; finish(anext(g)); finish(g.aclose())",
    ),
    "contexts": (
        """
        import contextvars
        place = contextvars.ContextVar("place"); place.set("outside")
        first, second = contextvars.Context(), contextvars.Context()
        """,
        "while True: first.run(lambda: (place.set('inside'), second.run(spin), spin()))",
        "assert place.get() == 'outside'; first.run(second.run, spin)",
    ),
    "locks": (
        """
        lock, again, kept, kept_again = threading.Lock(), threading.RLock(), threading.Lock(), threading.RLock()
        kept.acquire(); kept_again.acquire()
        def hold():
            with lock, again, again: time.sleep(0)
        import time
        """,
        """
        start(hold, hold, kept.acquire)
        while True:
            with kept_again: hold()
        """,
        """
        assert is_free(lock) and is_free(again) and kept.locked() and not is_free(kept_again)
        kept_again.release(); assert is_free(kept_again); kept_again.acquire()
        kept.release(); assert is_free(kept); kept.acquire()
        """,
    ),
    "queues and conditions": (
        """
        import queue
        jobs, simple, event, barrier = queue.Queue(1), queue.SimpleQueue(), threading.Event(), threading.Barrier(2)
        """,
        """
        start(jobs.get, jobs.get, simple.get, event.wait, barrier.wait)
        while True: jobs.put(1); simple.put(1); barrier.wait()
        """,
        """
        for each in jobs, simple:
            while not each.empty(): each.get()
            threading.Thread(target=lambda: [each.put(n) for n in range(3)]).start()
            assert [each.get() for _ in range(3)] == [0, 1, 2]
        assert barrier.n_waiting == 0 and not event.wait(0)
        threading.Thread(target=barrier.wait).start(); barrier.wait()
        """,
    ),
    "semaphores": (
        """
        permits = threading.BoundedSemaphore(2); signals = threading.Semaphore(0)
        def hold():
            with permits, contextlib.suppress(KeyError), permits: spin(2)
            with contextlib.suppress(KeyError), permits: raise KeyError
        """,
        "start(signals.acquire)\nwhile True: hold()",
        "assert [permits.acquire(False) for _ in range(3)] == [True, True, False]; permits.release(2)\n"
        "assert not signals.acquire(False)",
    ),
    "thread pools": (
        """
        from concurrent import futures
        lasting = futures.ThreadPoolExecutor(2); given = []
        """,
        """
        while True:
            given[:] = [lasting.submit(spin) for _ in range(3)]
            with futures.ThreadPoolExecutor(2) as pool: list(pool.map(spin, [1, 2]))
        """,
        """
        assert not futures.wait(given).not_done and lasting.submit(abs, -1).result() == 1
        with futures.ThreadPoolExecutor(2) as pool: assert list(pool.map(abs, [-1, -2])) == [1, 2]
        """,
    ),
    "threads": (
        "threads = []; unstarted = threading.Thread(target=threading.Event().wait)",
        "while True: threads[:] = [threading.Thread(target=spin)]; threads[0].start(); threads[0].join()",
        """
        assert threading.enumerate() == [threading.main_thread()] and threading.main_thread().is_alive()
        assert not any(thread.is_alive() for thread in threads)
        unstarted.start(); assert unstarted.is_alive()
        unstarted = threading.Thread(target=threading.Event().wait)
        """,
    ),
    "logging": (
        "import io, logging; out = io.StringIO(); logging.basicConfig(stream=out, format='%(message)s')",
        "while True: logging.getLogger('a').setLevel(10); logging.getLogger('a').warning('b')",
        "in_thread(lambda: logging.getLogger('c').warning('last')); assert out.getvalue().endswith('last\\n')",
    ),
    "reprs": (
        """
        import collections, dataclasses, functools
        class Slow:
            def __repr__(self): spin(); return "slow"
        Pair = dataclasses.make_dataclass("Pair", ["item"])
        nest = [collections.ChainMap({1: Pair(collections.deque([functools.partial(abs, Slow())]))})]
        shown = repr(nest)
        """,
        "while True: repr(nest)",
        "assert repr(nest) == shown",
    ),
    "settings": (
        """
        import decimal, os, warnings
        from unittest import mock
        def settings(): return decimal.getcontext().prec, warnings.filters[:], os.sep, dict(table), sys.stdout
        table = {1: 2}; before = settings()
        def elsewhere():
            decimal.getcontext().prec = 7
            with decimal.localcontext(prec=5): threading.Event().wait()
        """,
        """
        start(elsewhere)
        while True:
            with decimal.localcontext(prec=3), warnings.catch_warnings(), mock.patch("os.sep", "|"):
                warnings.simplefilter("error")
                with contextlib.redirect_stdout(None), decimal.localcontext(prec=4): spin()
        """,
        "assert settings() == before",
    ),
    "imports": (
        """
        import _imp, importlib, os
        os.mkdir("package")
        with open("package/__init__.py", "w") as file: file.write("from .part import *\\nspin(); total = part.size")
        with open("package/part.py", "w") as file: file.write("from __main__ import spin\\nspin(); size = 1")
        """,
        """
        while True:
            for load in __import__, importlib.import_module:
                for name in "package.part", "package": sys.modules.pop(name, None)
                load("package")
        """,
        """
        assert not _imp.lock_held()
        assert in_thread(lambda: importlib.import_module("package").total) == 1
        """,
    ),
    "eager tasks": (
        """
        loop = asyncio.new_event_loop(); loop.set_task_factory(asyncio.eager_task_factory)
        async def nest(depth): return 1 + await asyncio.create_task(nest(depth - 1)) if depth else spin() or 0
        """,
        "while True: loop.run_until_complete(nest(3))",
        "assert asyncio.current_task(loop) is None and loop.run_until_complete(nest(3)) == 3",
    ),
    "event loops": (
        """
        loop = asyncio.new_event_loop()
        async def turn():
            await asyncio.sleep(0); spin()
            return 1
        async def turns(count): return sum([await asyncio.create_task(turn()) for _ in range(count)])
        """,
        "while True: loop.run_until_complete(turns(2)); asyncio.run(turns(1))",
        """
        assert not loop.is_running() and asyncio.current_task(loop) is None
        assert sys.get_asyncgen_hooks() == (None, None)
        assert loop.run_until_complete(turns(5)) == 5 and asyncio.run(turns(2)) == 2
        """,
    ),
}


class Recovery(SessionTest):
    def test_every_subject(self) -> None:
        for name, parts in SUBJECTS.items():
            with self.subTest(name):
                self.stop_often(random.Random(name), *map(textwrap.dedent, parts))

    def stop_often(self, generator: random.Random, set_up: str, work: str, check: str) -> None:
        self.session = self.make_session()
        self.value_of(SET_UP + set_up)
        for turn in range(ROUNDS):
            if turn % 10 == 9:
                result = self.session.run(work, time_limit=generator.uniform(0.0001, 0.003))
            else:
                result = self.session.run(work, step_limit=generator.randrange(50, generator.choice([600, 6000])))
            self.assertIn(result.status, ("step_limit", "time_limit"), result)
            self.assertNotIn("deadlock", result.detail or "")
            checked = self.session.run(check)
            self.assertEqual(checked.status, "ok", (turn, result.detail, checked))

    def test_the_library_loads_again(self) -> None:
        """Loading it counts no steps, so only the clock can stop that."""
        loading = "import asyncio, concurrent.futures, email.message, importlib.abc, logging, xml.etree.ElementTree\n"
        loading += "'é'.encode('cp437')\n"
        generator = random.Random(1)
        for _ in range(ROUNDS // 2):
            with self.pool.session() as self.session:
                result = self.session.run(loading + ENDLESS, time_limit=generator.uniform(0.0001, 0.01))
                self.assertEqual(result.status, "time_limit", result)
                use = "asyncio.run(asyncio.to_thread(len, xml.etree.ElementTree.XML('<a><b/></a>')))"
                self.assertEqual(self.value_of(loading + use), 1)

    def stop(self, code: str) -> None:
        self.assertEqual(self.session.run(textwrap.dedent(code), step_limit=200_000).status, "step_limit")

    def test_a_lock_stays_with_what_has_finished(self) -> None:
        self.session = self.make_session(prelude="import threading; early = threading.Lock(); early.acquire()")
        self.stop(ENDLESS)
        self.value_of(SET_UP + "by_thread, by_waiter, by_failure = (threading.Lock() for _ in range(3))")
        self.value_of("in_thread(by_thread.acquire); start(by_waiter.acquire)")
        self.assertEqual(self.exception_of("by_failure.acquire(); [][0]"), "IndexError: list index out of range")
        self.stop(ENDLESS)
        held = self.value_of("[lock.locked() for lock in (early, by_thread, by_failure, by_waiter)]")
        self.assertEqual(held, [True, True, True, False])

    def test_what_took_a_lock_may_still_release_it(self) -> None:
        self.value_of(SET_UP + "lock, again = threading.Lock(), threading.RLock()")
        self.value_of("def holder():\n  with lock, again: yield")
        self.stop("g = holder(); next(g)\n" + ENDLESS)
        self.assertEqual(self.value_of("is_free(lock), is_free(again), list(g)"), (True, True, []))
        self.assertEqual(self.exception_of("lock.release()"), "RuntimeError: release unlocked lock")
        self.assertEqual(self.exception_of("again.release()"), "RuntimeError: cannot release un-acquired lock")

    def test_every_kind_of_stop_releases(self) -> None:
        self.session = self.make_session(functions={"finish": fathom.Stop}, output_limit=100)
        self.value_of("import os, threading; lock = threading.Lock()")
        for ending in "lock.acquire()", "print('a' * 999)", "finish(1)", "os._exit(0)":
            self.session.run(f"with lock: {ending}")
            self.assertIs(self.value_of("lock.locked()"), False, ending)

    def test_an_alarm_ends_with_its_run(self) -> None:
        self.value_of("import signal, time; rings = []; signal.signal(signal.SIGALRM, lambda *_: rings.append(1)); 0")
        self.value_of("signal.setitimer(signal.ITIMER_REAL, 100)")
        self.assertEqual(self.value_of("signal.getitimer(signal.ITIMER_REAL)"), (0, 0))
        self.stop("signal.setitimer(signal.ITIMER_REAL, 0.001, 0.001)\n" + ENDLESS)
        self.assertEqual(self.value_of("rings.clear(); time.sleep(0.01); rings"), [])

    def test_the_program_s_own_handlers_do_not_run(self) -> None:
        self.value_of("""
            import contextlib, os, threading
            from concurrent import futures
            calls = []; permits = threading.Semaphore(); os.mkdir("inner"); start = os.getcwd()
            class chdir:
                def __enter__(self): pass
                def __exit__(self, *_): calls.append("exit")
            """)
        self.stop("""
            futures.ThreadPoolExecutor().submit(threading.Event().wait).add_done_callback(calls.append)
            with chdir(), contextlib.ExitStack() as stack:
                stack.callback(calls.append, "callback")
                for manager in chdir(), permits, contextlib.chdir("inner"): stack.enter_context(manager)
                while True: pass
            """)
        self.assertEqual(self.value_of("calls, permits.acquire(False), os.getcwd() == start"), ([], True, True))

    def test_both_ends_of_a_deep_stack_are_tidied(self) -> None:
        self.value_of("import sys, threading; sys.setrecursionlimit(10**5); permits = threading.Semaphore(2)")
        self.stop("""
            def descend(depth):
                if depth: return descend(depth - 1)
                with permits:
                    while True: pass
            with permits: descend(30000)
            """)
        self.assertEqual(self.value_of("[permits.acquire(False) for _ in range(3)]"), [True, True, False])

    def test_a_low_recursion_limit_is_kept_and_no_hindrance(self) -> None:
        self.value_of("import sys, threading; permits = threading.Semaphore()")
        self.stop("with permits:\n  sys.setrecursionlimit(3)\n  " + ENDLESS)
        self.assertEqual(self.value_of("limit = sys.getrecursionlimit(); sys.setrecursionlimit(99); limit"), 3)
        self.assertIs(self.value_of("permits.acquire(False)"), True)

    def test_a_half_imported_package_starts_again_with_its_parts(self) -> None:
        files = {"package/__init__.py": "from .part import *\nwait(); size = part.size", "package/part.py": "size = 1"}
        for load in "__import__", "importlib.import_module":
            self.session = self.make_session(files=files)
            self.value_of("import builtins, importlib\ndef wait():\n  while True: pass\nbuiltins.wait = wait")
            self.stop(f"{load}('package')")
            self.assertEqual(self.value_of(f"builtins.wait = int; {load}('package').size"), 1)

    def test_the_tasks_of_a_stopped_loop_are_cancelled(self) -> None:
        self.value_of("""
            import asyncio
            loop = asyncio.new_event_loop(); guard = asyncio.Lock()
            async def spin():
                async with guard:
                    while True: pass
            tasks = [loop.create_task(each) for each in (asyncio.sleep(999), spin(), spin())]
            """)
        self.stop("loop.run_forever()")
        self.value_of("loop.run_until_complete(asyncio.wait(tasks))")
        self.assertEqual(self.value_of("[task.cancelled() for task in tasks], guard.locked()"), ([True] * 3, False))

    def test_a_parser_says_that_it_was_stopped(self) -> None:
        self.value_of("import pyexpat\ndef spin(*_):\n  while True: pass")
        self.stop("parser = pyexpat.ParserCreate(); parser.StartElementHandler = spin; parser.Parse('<a>')")
        self.assertIn("after a stop", self.exception_of("parser.Parse('</a>')"))
