"""What goes in and out of a session beside values: files, grants, output and source."""

import errno

from package_harness import SessionTest

import fathom


class Files(SessionTest):
    def test_at_any_path(self) -> None:
        self.session = self.make_session(files={"/srv/given": "a"})
        for path in ("/mnt/data/é.csv", "/top", "deep/er/file", "/tmp/../var/x"):
            self.session.write_file(path, b"\0\xff")
            self.assertEqual(self.value_of("open(path, 'rb').read()", inputs={"path": path}), b"\0\xff")
        self.session.write_file("/out/", "")
        self.value_of("open('/out/made', 'w').write('b'); open('/mnt/data/more', 'w')")
        self.assertEqual((self.session.read_file("/out/made"), self.session.read_file("/srv/given")), (b"b", b"a"))
        expected = [
            "/mnt/data/more",
            "/mnt/data/é.csv",
            "/out/made",
            "/srv/given",
            "/tmp/deep/er/file",
            "/top",
            "/var/x",
        ]
        self.assertEqual(self.session.list_files(), expected)
        self.assertIn("FileNotFoundError", self.make_session().run("open('/top')").stderr)

    def test_errors_are_the_usual_ones(self) -> None:
        session = self.make_session(memory_limit="40M")
        session.write_file("file", "")
        self.assertRaises(FileNotFoundError, session.read_file, "/etc/passwd")
        self.assertRaises(IsADirectoryError, session.read_file, "/tmp")
        self.assertRaises(NotADirectoryError, session.write_file, "file/inside", "")
        self.assertRaises(PermissionError, session.write_file, "/dev/stdout", "")
        self.assertRaises(TypeError, session.write_file, "file", None)
        self.assertRaisesRegex(OSError, "No space", session.write_file, "large", bytes(50 << 20))
        self.assertEqual((session.list_files(), session.run("1").value), (["/tmp/file"], 1))

    def test_while_a_run_waits(self) -> None:
        def convert(path: str) -> None:
            self.session.write_file(path, self.session.read_file(path).upper())

        functions: fathom.Functions = {"convert": convert, "later": fathom.awaitable(convert), "pause": fathom.Pause}
        code = "for name in 'abc': open(name, 'w').write(name)\nconvert('a'); await later('b'); pause()\n"
        self.session.run(code + "[open(name).read() for name in 'abc']", functions=functions)
        convert("c")
        self.assertEqual(self.session.resume().value, ["A", "B", "C"])

    def test_a_dropped_archive_is_whole(self) -> None:
        self.value_of("import gzip\nfor _ in range(10**6): pass\ngzip.open('a.gz', 'wb').write(b'text'); None")
        self.assertEqual(__import__("gzip").decompress(self.session.read_file("a.gz")), b"text")


class Grants(SessionTest):
    def test_each_session_has_its_own(self) -> None:
        shared, mine, theirs = self.make_folder(), self.make_folder(), self.make_folder()
        for folder in (shared, mine, theirs):
            (folder / "f").touch()
        pool = self.make_pool(allow_read=shared)
        sessions = pool.session(allow_write=mine), pool.session(allow_read=[theirs]), pool.session()
        code = "import os; [os.access(path, os.R_OK) + os.access(path, os.W_OK) for path in paths]"
        paths = [str(folder / "f") for folder in (shared, mine, theirs)]
        rights = [each.run(code, {"paths": paths}).value for each in (*sessions, sessions[0].fork())]
        self.assertEqual(rights, [[1, 2, 0], [1, 0, 1], [1, 0, 0], [1, 2, 0]])
        self.assertRaises(PermissionError, sessions[1].write_file, theirs / "f", "a")
        self.assertRaisesRegex(fathom.UsageError, "not a folder", pool.session, allow_read=mine / "f")

    def test_writing_has_a_quota(self) -> None:
        for code in (
            "with open(folder + '/f', 'wb') as file:\n while True: file.write(bytes(1000))",
            "open(folder + '/f', 'wb').truncate(10**9)",
            "for n in range(999): open(f'{folder}/{n}', 'w')",
            "for n in range(999): __import__('os').mkdir(f'{folder}/{n}')",
        ):
            folder = self.make_folder()
            session = self.make_session(allow_write=folder, write_limit="64K")
            self.assertIn(f"[Errno {errno.EDQUOT}]", session.run(code, {"folder": str(folder)}).stderr)
            self.assertLessEqual(sum(max(path.stat().st_size, 4096) for path in folder.iterdir()), 64 << 10)
            self.assertTrue(session.run("open('private', 'wb').write(bytes(10**6))").ok)


class Output(SessionTest):
    def setUp(self) -> None:
        super().setUp()
        self.pieces: list[tuple[str, str]] = []

    def hear(self, stream: str, text: str) -> None:
        if self.pieces and self.pieces[-1][0] == stream:
            text = self.pieces.pop()[1] + text
        self.pieces.append((stream, text))

    def test_both_streams_come_in_order(self) -> None:
        code = "import os, time\nprint(1); os.write(2, b'2'); os.write(1, b'\\xc3'); "
        code += "time.sleep(0.02); os.write(1, b'\\xa9'); 1 / 0"
        result = self.session.run(code, on_output=self.hear)
        self.assertEqual(
            self.pieces, [("stdout", "1\n"), ("stderr", "2"), ("stdout", "é"), ("stderr", result.stderr[1:])]
        )
        self.assertEqual(result.stdout, "1\né")

    def test_it_comes_while_the_program_is_busy(self) -> None:
        def interrupt_at_last(_stream: str, text: str) -> None:
            if "last" in text:
                self.session.interrupt()

        for ending in ("while True: pass", "sum(range(10**15))", "__import__('time').sleep(100)"):
            code = f"print(1)\nfor _ in range(50_000): pass\nprint('last')\n{ending}"
            self.assertEqual(self.session.run(code, on_output=interrupt_at_last).status, "interrupted")

    def test_it_keeps_to_the_limit(self) -> None:
        result = self.make_session(output_limit=1000).run("while True: print('x')", on_output=self.hear)
        self.assertEqual((result.status, self.pieces), ("output_limit", [("stdout", "x\n" * 500)]))

    def test_a_handler_that_raises_stops_the_run(self) -> None:
        def use_session(_stream: str, _text: str) -> None:
            self.session.list_files()

        code = "x = 1; print(x)\nwhile True: pass"
        self.assertRaisesRegex(fathom.UsageError, "on_output", self.session.run, code, on_output=use_session)
        self.assertEqual(self.value_of("x"), 1)

    def test_cut_output_keeps_its_ends_and_the_traceback(self) -> None:
        session = self.make_session(output_limit=200, truncate_output=True)
        code = (
            "import sys\nfor n in range(10**5): print('é', n); print(n, file=sys.stderr)\nraise ValueError('v' * 500)"
        )
        result = session.run(code)
        self.assertRegex(result.stdout, r"(?s)^é 0\n.*\n\[\.\.\. \d+ bytes cut \.\.\.\]\n.*é 99999\n$")
        self.assertRegex(result.stderr, r"(?s)^0\n.*99999\nTraceback .*ValueError: v{500}\n$")
        self.assertLessEqual(len((result.stdout + result.stderr.partition("Traceback")[0]).encode()), 200)
        self.assertEqual((result.truncated, "\ufffd" in result.stdout), (True, False))


class Source(SessionTest):
    def test_inspect_sees_earlier_runs(self) -> None:
        texts = {
            "f": "def f():\n    return 1 / 0\n",
            "A": "class A:\n    def method(self): pass\n",
            "B": "@dataclasses.dataclass\nclass B(A):\n    x: int\n",
        }
        self.value_of("import dataclasses, inspect, traceback\nclass B: pass")
        for text in texts.values():
            self.value_of(f"x = 1\n{text}y = 2")
        self.value_of("class Other: pass")
        self.assertEqual({name: self.value_of(f"inspect.getsource({name})") for name in texts}, texts)
        self.assertIn("return 1 / 0", self.value_of("try: f()\nexcept Exception: x = traceback.format_exc()\nx"))
