"""A seeded property test: wherever a limit stops a run, what the session holds is sound, and works.

Each subject has a set-up, endless work, and a check. Native code notices a limit only in long operations, so those are
here too. FATHOM_ROUNDS makes the test longer.
"""

import os
import random
import textwrap

from package_harness import SessionTest

ROUNDS = int(os.environ.get("FATHOM_ROUNDS", "12"))

SUBJECTS = {
    "dicts": (
        "d = {}; pairs = [(n * 7919, n) for n in range(30000)]; other = dict(pairs[::2])",
        """
        while True:
            d.clear(); d.update(pairs); e = d | other; d |= other
            for key, _ in pairs[:3000]: del d[key]
            d.update(other); d = dict.fromkeys(d) and d.copy(); d.popitem()
        """,
        "assert len(d) == len(list(d)) == len(set(d)) and all(d[key] * 7919 == key for key in d); d[-7919] = -1",
    ),
    "sets": (
        "s = set(); keys = [(n, str(n)) for n in range(20000)]; half = set(keys[::2])",
        """
        while True:
            s.clear(); s.update(keys); s ^= half; s |= half; s -= half; s.update(keys); s &= half
            for key in keys[:2000]: s.discard(key)
        """,
        "assert len(s) == len(list(s)) == sum(key in s for key in keys); s.add(0); s.remove(0)",
    ),
    "sorting": (
        "import random; items = [str(n) for n in range(20000)]; original = sorted(items)",
        """
        while True:
            items.sort(key=hash); items.sort(); items.sort(key=lambda item: item[::-1], reverse=True); items.reverse()
        """,
        "assert sorted(items) == original",
    ),
    "sequences": (
        "import collections, array; a = []; q = collections.deque(); b = bytearray(); r = array.array('i')",
        """
        while True:
            a[:] = range(40000); a *= 3; del a[::3]; a[5:9] = a; a[::2] = a[1::2]; a.extend(map(abs, range(20000)))
            q.clear(); q.extend(a[:30000]); q.rotate(12345); q.insert(9000, 1); q *= 2; q.reverse(); del q[20000]
            b[:] = bytes(900000); b *= 2; del b[::7]; r = array.array('i', a); r.extend(r); del r[::5]
        """,
        "assert all(type(n) is int and n >= 0 for n in [*a, *q, *r]) and len(list(q)) == len(q) and not any(b)",
    ),
    "ordered dicts and caches": (
        """
        import collections, functools, heapq
        o = collections.OrderedDict.fromkeys(range(9000)); heap = list(range(30000, 0, -1))
        @functools.lru_cache(50)
        def square(n): return n * n if n % 5 == 0 else square(n - 1) + 2 * n - 1
        """,
        """
        while True:
            for n in range(3000): o.move_to_end(n, last=n % 2); square(n)
            heapq.heapify(heap); heap.reverse()
        """,
        """
        assert sorted(o) == list(range(9000)) and sorted(heap) == list(range(1, 30001))
        assert all(square(n) == n * n for n in range(200)) and square.cache_info().currsize == 50
        """,
    ),
    "generators": (
        """
        import itertools
        def inner():
            for n in itertools.count():
                try: yield sum(range(n % 30))
                finally: pass
        def outer(): yield from inner()
        """,
        """
        g = outer(); first, second = itertools.tee(outer())
        while True: next(g); next(first); sum(itertools.islice(second, 3))
        """,
        """
        for each in [globals().get(name, iter([])) for name in ("g", "first", "second")]: next(each, None)
        assert list(itertools.islice(outer(), 4)) == [0, 0, 1, 3]
        """,
    ),
    "exception handlers": (
        """
        import sys
        kept = []
        def fail(depth):
            try: fail(depth - 1) if depth else 1 / 0
            except ZeroDivisionError as error:
                kept[:] = error, sys._getframe()
                for _ in range(20): pass
                raise
            finally: repr([kept, depth])
        """,
        """
        while True:
            try: fail(30)
            except* ZeroDivisionError: pass
        """,
        """
        import traceback
        assert sys.exc_info() == (None, None, None) and "..." not in repr([kept]).split("<")[0]
        if kept: traceback.format_exception(kept[0]); kept[1].f_locals, kept[1].f_back, kept[1].f_lineno
        try: [][0]
        except IndexError as error: assert error.__context__ is None
        """,
    ),
    "imports": (
        """
        import sys
        open("slow.py", "w").write("import slower\\nfor n in range(3000): pass\\nis_whole = True")
        open("slower.py", "w").write("for n in range(3000): pass\\nis_whole = True")
        """,
        """
        while True:
            sys.modules.pop("slow", None); sys.modules.pop("slower", None)
            import slow
        """,
        "import slow, slower; assert slow.is_whole and slower.is_whole",
    ),
    "threads and locks": (
        "import threading, queue; lock = threading.Lock(); again = threading.RLock()",
        """
        def work(jobs):
            while True:
                with lock: sorted(range(jobs.get()), key=lambda n: -n)
        jobs = queue.Queue(2)
        for _ in range(3): threading.Thread(target=work, args=[jobs]).start()
        while True:
            with again: jobs.put(500)
        """,
        """
        assert threading.enumerate() == [threading.main_thread()]
        if lock.locked(): lock.release()
        def use():
            with lock: done.append(1)
        done = []; thread = threading.Thread(target=use)
        with lock, again: thread.start()
        thread.join(); assert done == [1]
        """,
    ),
    "classes and finalizers": (
        "import weakref; alive = weakref.WeakSet(); Base = type('Base', (), {'__del__': lambda self: sum(range(99))})",
        """
        while True:
            class Leaf(Base): pass
            leaf = Leaf(); alive.add(leaf)
            for n in range(40): setattr(leaf, f"a{n}", n)
            Base.count = len(vars(leaf)); del leaf
        """,
        "assert all(value == int(name[1:]) for each in list(alive) for name, value in vars(each).items()); Base()",
    ),
    "text and streams": (
        "import io, re, json, contextlib; text = ''; out = io.StringIO()",
        """
        while True:
            out.seek(0); text = text[:5000] + "é" * 900
            with contextlib.redirect_stdout(out): print(json.dumps([text] * 99), re.sub("(é)é", r"\\1", text * 9))
            with open("f", "w") as file: file.write(text * 200)
        """,
        "import sys; assert sys.stdout is sys.__stdout__ and set(text) <= {'é'}; out.getvalue(); out.write('a')",
    ),
    "asyncio": (
        "import asyncio\nasync def spin(turns):\n    for _ in range(turns): await asyncio.sleep(0)\n    return turns",
        "asyncio.run(spin(10**9))",
        "assert asyncio.run(spin(3)) == 3",
    ),
}


class Interruptions(SessionTest):
    def test_every_subject(self) -> None:
        for name, parts in SUBJECTS.items():
            with self.subTest(name):
                self.interrupt_often(random.Random(name), *map(textwrap.dedent, parts))

    def interrupt_often(self, generator: random.Random, set_up: str, work: str, check: str) -> None:
        self.session = self.make_session()
        self.value_of(set_up)
        for turn in range(ROUNDS):
            # The clock can also stop a collection, which counts no steps.
            if turn % 4 == 3:
                result = self.session.run(work, time_limit=generator.uniform(0.0001, 0.02))
            else:
                result = self.session.run(work, step_limit=int(10 ** generator.uniform(2, 6.3)))
            self.assertIn(result.status, ("step_limit", "time_limit"), result)
            self.assertNotIn("deadlock", result.detail or "")
            checked = self.session.run("import gc; gc.collect()\n" + check)
            self.assertEqual(checked.status, "ok", (result.detail, checked))
