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
        assert not lock.locked()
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
    "collections": (
        "kept = [[n] for n in range(150000)]",
        """
        while True:
            kept[:] = [[each[0]] for each in kept]
            for each in kept[::50]: each[1:] = [{"n": str(each[0])}]
        """,
        "assert all(each[0] == n and each[1:] in ([], [{'n': str(n)}]) for n, each in enumerate(kept))",
    ),
    "asyncio": (
        "import asyncio\nasync def spin(turns):\n    for _ in range(turns): await asyncio.sleep(0)\n    return turns",
        "asyncio.run(spin(10**9))",
        "assert asyncio.run(spin(3)) == 3",
    ),
}

# Native code that is driven by native code can be stopped at any of its polls. Each subject has a set-up, which makes a
# list of native calls, and a check.
NATIVE_SET_UP = """
import array, bisect, collections, csv, functools, heapq, io, itertools, operator, pickle, random, re, weakref, zlib
from functools import partial as p
keys = [(n, str(n)) for n in range(40)]
"""
NATIVE_WORK = "collections.deque(map(operator.call, itertools.cycle(calls)), 0)"
NATIVE_SUBJECTS = {
    "mappings": (
        """
        tables = [{}, collections.OrderedDict(), collections.defaultdict(list)]
        calls = [call for d in tables for call in [
            d.clear, p(d.update, list(zip(keys, keys))), p(d.update, dict.fromkeys(keys[::2])), d.copy, d.popitem,
            *(p(d.setdefault, key) for key in keys), *(p(d.pop, key, 0) for key in keys[5:]), p(repr, d)]]
        calls += [p(tables[1].setdefault, keys[9]), p(tables[1].move_to_end, keys[9], False)]
        """,
        "assert all(len(d) == len(list(d)) == len(list(reversed(d))) == sum(k in d for k in keys) for d in tables)",
    ),
    "sets": (
        """
        s = set(); half = set(keys[::2])
        calls = [s.clear, p(s.update, keys), s.pop, p(s.symmetric_difference_update, half), p(s.update, half),
                 p(s.difference_update, half), p(s.update, keys), p(s.intersection_update, half),
                 *(p(s.add, key) for key in keys), *(p(s.discard, key) for key in keys[3:])]
        """,
        "assert len(s) == len(list(s)) == sum(key in s for key in keys)",
    ),
    "sequences": (
        """
        a = []; q = collections.deque(); r = array.array('i'); b = bytearray(); numbers = list(range(200, 0, -1))
        calls = [call for x in (a, q, r, b) for call in [
            p(x.extend, numbers), p(x.extend, x), p(x.insert, 70, 1), p(x.remove, 1), x.reverse,
            p(operator.imul, x, 2), p(operator.delitem, x, 90), x.pop,
            x.clear if x is q else p(operator.delitem, x, slice(None))]]
        calls[3:3] = [a.sort, p(a.sort, key=str), p(heapq.heapify, a), p(heapq.heappush, a, 7), p(heapq.heappop, a),
                      p(bisect.insort, a, 5), p(operator.delitem, a, slice(0, 90, 3)),
                      p(operator.setitem, a, slice(5, 9), numbers)]
        calls[20:20] = [p(q.rotate, 131), p(q.extendleft, numbers), q.popleft]
        """,
        """
        assert all(len(x) == len(list(x)) and set(x) <= set(numbers) for x in (a, q, r, b))
        assert list(q) == list(reversed(q))[::-1] == [q[n] for n in range(len(q))]
        a.clear(); q.clear(); b.clear(); del r[:]
        """,
    ),
    "caches and iterators": (
        """
        cached = functools.lru_cache(7)(repr); first, second = itertools.tee(map(repr, itertools.cycle(keys)))
        others = [itertools.product(keys, repeat=9), zip(first, itertools.accumulate(itertools.count()))]
        calls = [*(p(cached, key) for key in keys[:9]), p(next, second), *(p(next, each) for each in others)]
        """,
        """
        assert [cached(key) for key in keys] == list(map(repr, keys)) and cached.cache_info().currsize == 7
        assert eval(next(first)) in keys and eval(next(second)) in keys and set(next(others[0])) <= set(keys)
        """,
    ),
    "classes": (
        """
        class A: side = "a"
        class B: side = "b"
        class Middle(A): pass
        leaves = [type("Leaf", (Middle,), {})() for _ in range(9)]; leaf = leaves[0]
        calls = [p(setattr, Middle, "__bases__", (B,)), p(type, "New", (Middle,), {"__slots__": ("x",)}),
                 p(setattr, Middle, "__len__", int), p(len, leaf), p(delattr, Middle, "__len__"),
                 *(p(getattr, each, "side") for each in leaves), p(setattr, Middle, "__bases__", (A,)),
                 p(weakref.ref, leaf, id), p(compile, "def f(x): return [x for x in x]", "f", "exec")]
        """,
        """
        assert all(each.side == type(each).__mro__[2].side == Middle.__bases__[0].side for each in leaves)
        assert all(hasattr(each, "__len__") == ("__len__" in vars(Middle)) for each in leaves)
        """,
    ),
    "parsers": (
        """
        import decimal, json, xml.etree.ElementTree as tree
        text = "<a>" + "<b c='d'>e</b>" * 9 + "</a>"; number = decimal.Decimal(2)
        calls = [p(tree.fromstring, text), number.sqrt, p(json.loads, "[1, {}]"), p(re.findall, r"(\\w)+", text)]
        """,
        "assert len(calls[0]()) == 9 and str(calls[1]())[:5] == '1.414' and calls[2]() == [1, {}] and calls[3]()",
    ),
    "streams": (
        """
        streams = [io.StringIO(), io.TextIOWrapper(io.BytesIO()), open("f", "w+")]; packer = zlib.compressobj()
        calls = [call for f in streams for call in [
            p(f.seek, 0), f.truncate, p(f.write, "é\\n" * 99), p(csv.writer(f).writerows, keys), p(f.seek, 0),
            f.readline, f.tell, f.read]]
        calls += [p(packer.compress, bytes(999)), p(pickle.Pickler(io.BytesIO()).dump, keys), random.random]
        """,
        """
        for f in streams: f.seek(0); f.truncate(); f.write("ab"); f.seek(0); assert f.read() == "ab"
        packer.copy().flush()
        """,
    ),
}


class Interruptions(SessionTest):
    def test_every_subject(self) -> None:
        for name, parts in SUBJECTS.items():
            with self.subTest(name):
                self.interrupt_often(random.Random(name), *map(textwrap.dedent, parts))

    def test_a_collection_just_after_a_stop(self) -> None:
        # Finding the line of a stop allocates, and with so much litter some of these will collect there.
        self.session = self.make_session()
        self.value_of("import contextlib, io, sys")
        for size in range(20_000, 1_500_000, 20_000):
            work = f"with contextlib.redirect_stdout(io.StringIO()):\n litter = bytes({size * 8})\n while True: pass"
            self.assertEqual(self.session.run(work, step_limit=size // 4).status, "step_limit")
            self.value_of("assert sys.stdout is sys.__stdout__")

    def test_every_poll_of_native_code(self) -> None:
        for name, (set_up, check) in NATIVE_SUBJECTS.items():
            with self.subTest(name):
                generator = random.Random(name)
                self.session = self.make_session()
                self.value_of(NATIVE_SET_UP + textwrap.dedent(set_up))
                for _ in range(ROUNDS * 10):
                    result = self.session.run(NATIVE_WORK, step_limit=generator.randrange(200, 10_000))
                    self.assertEqual(result.status, "step_limit", result)
                    self.value_of(check)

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
