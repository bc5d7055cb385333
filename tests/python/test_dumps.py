"""Dumps: what a replay does and refuses, and that the stored ones still load."""

import asyncio
import itertools
import random
import time
import zlib
from pathlib import Path

from package_harness import ENDLESS, SessionTest

import fathom

STORED = Path(__file__).parent / "dumps"


def sealed(body: bytes) -> bytes:
    return body + zlib.crc32(body).to_bytes(4, "little")


class Dumps(SessionTest):
    def test_the_stored_ones_load(self) -> None:
        """scripts/checks/store_dump made each, with a build whose steps cost otherwise."""
        dumps = sorted(STORED.glob("*.dump"))
        self.assertTrue(dumps)
        for path in dumps:
            session = self.pool.load(path.read_bytes())
            self.assertEqual(session.call, fathom.Call("approve", [1], {}))
            self.assertEqual(session.resume("yes").value, path.with_suffix(".txt").read_text())

    def test_a_replay_touches_nothing_and_does_not_sleep(self) -> None:
        folder, calls = self.make_folder(), itertools.count(1)
        (folder / "given").write_text("given")
        session = self.make_session(allow_write=folder, functions={"f": calls.__next__})
        code = "import os, time\nx = f(), open(folder + '/given').read(), os.listdir(folder)\n"
        session.run(code + "open(folder + '/made', 'w').write('a'); time.sleep(1)", {"folder": str(folder)})
        dump = session.dump()
        (folder / "made").unlink()
        (folder / "given").unlink()
        for options in ({}, {"allow_write": folder}):
            loaded = self.pool.load(dump, replay_limit=0.9, **options)  # type: ignore[arg-type]
            self.assertEqual(loaded.run("x").value, (1, "given", ["given"]))
        self.assertEqual((next(calls), list(folder.iterdir())), (2, []))
        self.assertIn("was not given to load()", loaded.run("f()").stderr)

    def test_a_dump_grants_nothing(self) -> None:
        folder = self.make_folder()
        (folder / "f").write_bytes(b"abc")
        session = self.make_session(allow_write=folder, time_limit=60, call_limit=2, functions={"f": int})
        session.run("import os; file = os.open(path, os.O_RDWR); os.read(file, 1)", {"path": str(folder / "f")})
        dump = session.dump()
        loaded = self.make_pool(time_limit=0.05).load(dump, {"f": int})
        statuses = [loaded.run(code).status for code in ("open(path)", "os.read(file, 1)", ENDLESS, "f(); f(); f()")]
        self.assertEqual(statuses, ["exception", "exception", "time_limit", "call_limit"])
        granted = self.pool.load(dump, {"f": int}, allow_write=folder, call_limit=3)
        self.assertEqual(granted.run("f(); f(); f(); os.read(file, 9)").value, b"bc")

    def test_another_pool_needs_neither_its_packages_nor_its_variables(self) -> None:
        folder = self.make_folder()
        (folder / "helper.py").write_text("def f(): return 7")
        session = self.make_pool(path=folder, env={"NAME": "value"}).session(prelude="import helper", seed=3)
        expected = session.run("import os, random; x = helper.f(), os.environ['NAME'], random.random(); x").value
        for options in ({}, {"memory_limit": "16M"}):  # the second has no preloaded modules
            loaded = self.pool.load(session.dump(), **options)  # type: ignore[arg-type]
            self.assertEqual(self.pool.load(loaded.dump(), **options).run("x").value, expected)  # type: ignore[arg-type]

    def test_time_goes_on_and_entropy_is_fresh(self) -> None:
        self.value_of("import os, time; start = time.monotonic()")
        dump = self.session.dump()
        time.sleep(0.05)
        first, second = (self.pool.load(dump).run("time.monotonic() - start, os.urandom(9)").value for _ in range(2))
        self.assertGreater(first[0], 0.05)
        self.assertNotEqual(first[1], second[1])

    def test_a_stop_inside_a_library_call(self) -> None:
        self.session.run("import itertools; items = []; items.extend(itertools.count())", time_limit=0.02)
        self.assertEqual(self.pool.load(self.session.dump()).run("len(items)").value, self.value_of("len(items)"))

    def test_past_its_limit_only_dump_fails(self) -> None:
        session = self.make_session(dump_limit="64K")
        session.run("", {"x": bytes(100_000)})
        self.assertRaisesRegex(fathom.DumpError, "dump_limit of 65536", session.dump)
        self.assertEqual(session.fork().run("len(x)").value, 100_000)

    def test_damage_is_named(self) -> None:
        self.value_of("x = 12345\nprint(x)")
        self.value_of("y = 'unseen'")
        dump = self.session.dump()
        for data, cause in (
            (b"", "no dump"),
            (dump[:-1], "checksum"),
            (dump.replace(b"12345", b"12346"), "checksum"),
            (sealed(dump[:-4].replace(b"SESSION\n\1", b"SESSION\n\2")), "version 2"),
            (sealed(dump[:-4].replace(b"12345", b"12346")), "in run 1, gave another result"),
            (sealed(dump[:-4].replace(b"unseen", b"hidden")), "other data"),
            (sealed(dump[:-4].replace(b"y = 'unseen'", b"while 1:pass")), "past the end"),
            (sealed(dump[:-4].replace(b"y = 'unseen'", b"9**9**9**999")), "its replay"),
        ):
            self.assertRaisesRegex(fathom.DumpError, cause, self.pool.load, data, replay_limit=1)

    def test_forged_ones_load_or_are_refused(self) -> None:
        folder = self.make_folder()
        functions = {"f": lambda: {1: (2.5, b"a")}, "a.b": fathom.awaitable(int), "pause": fathom.Pause}
        session = self.make_session(functions=functions, allow_write=folder, files={"/a/b": "c"})
        session.run("import os; f(); os.urandom(1); open(p, 'w+').read(); os.listdir(p[:-2])", {"p": f"{folder}/f"})
        session.run(ENDLESS, step_limit=1000)
        session.run("pause(f())")
        body, generator = session.dump()[:-4], random.Random(1)
        for _ in range(300):
            forged = bytearray(body)
            forged[generator.randrange(16, len(body))] = generator.choice(b'\0\1\x7f\xff[]{}",09')
            try:
                self.pool.load(sealed(bytes(forged)), replay_limit=1).close()
            except fathom.DumpError as error:
                self.assertNotIn("the process that replayed it", str(error))

    def test_in_an_async_session(self) -> None:
        async def main() -> None:
            async with fathom.AsyncPool(1) as pool, pool.session({"pause": fathom.Pause}) as session:
                await session.write_file("/data/a", "1")
                await session.run("open('b', 'w').write(open('/data/a').read() + pause())")
                for copy in (await session.fork(), await pool.load(await session.dump())):
                    self.assertEqual((await copy.resume("2")).value, 2)
                    self.assertEqual(await copy.list_files(), ["/data/a", "/tmp/b"])
                    self.assertEqual(await copy.read_file("b"), b"12")
                with self.assertRaises(fathom.DumpError):
                    await pool.load(b"")

        asyncio.run(main())
