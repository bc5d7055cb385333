"""Source files that are unusual or wrong, and how errors are shown."""

from harness import FathomTest


class SourceTest(FathomTest):
    def test_unusual_files_run(self) -> None:
        sources = {
            "CRLF": b"if 1:\r\n    print('''\xc3\xa9\r\n'''.strip(' \\n'))\r\n",
            "byte order mark": "\ufeffprint('é')\n".encode(),
            "tabs": "if 1:\n\tif 2:\n\t\tprint('é')\n".encode(),
            "coding line": "#!/bin/python\n# coding: latin-1\nprint('é')\n".encode("latin-1"),
            "coding line with a codec": "# coding: cp850\nprint('é')\n".encode("cp850"),
            "non-ASCII names": "größe = ﬁ = 'é'\nprint(größe and fi)\n".encode(),
            "no final newline": "if 1:\n    print('é')".encode(),
        }
        for name, source in sources.items():
            with self.subTest(name):
                self.assertEqual(self.output(self.write("é main.py", source)), "é")

    def test_empty_file(self) -> None:
        self.assertEqual(self.output(self.write("main.py", "")), "")

    def test_wrong_files_do_not_start(self) -> None:
        sources = {
            b"print(1)\nx = '\xff'\n": "SyntaxError: Non-UTF-8 code starting with '\\xff'",
            b"print(1)\n\0\n": "null bytes",
            b"# coding: nonsense\nprint(1)\n": "nonsense",
            b"if 1:\n\tprint(1)\n        print(2)\n": "TabError: inconsistent use of tabs",
        }
        for source, message in sources.items():
            with self.subTest(message):
                run = self.fathom(self.write("main.py", source))
                self.assertEqual((run.code, run.stdout, run.report["status"]), (1, "", "exception"))
                self.assertIn(message, run.stderr)

    def test_syntax_error_has_a_caret(self) -> None:
        path = self.write("main.py", "pass\nx = = 1\n")
        run = self.fathom("main.py")
        self.assertEqual(run.stderr, f'  File "{path}", line 2\n    x = = 1\n        ^\nSyntaxError: invalid syntax\n')
        self.assertEqual((run.report["exception"]["type"], run.report["exception"]["line"]), ("SyntaxError", 2))

    def test_traceback_shows_source_and_cause(self) -> None:
        helper = self.write("helper.py", "def fail():\n    raise KeyError(1)\n")
        self.write(
            "main.py", "import helper\ntry:\n    helper.fail()\nexcept KeyError as e:\n    raise OSError from e\n"
        )
        stderr = self.fathom("main.py").stderr
        self.assertIn(f'  File "{helper}", line 2, in fail\n    raise KeyError(1)\nKeyError: 1\n', stderr)
        self.assertIn("The above exception was the direct cause", stderr)
        self.assertTrue(stderr.endswith("    raise OSError from e\nOSError\n"), stderr)

    def test_traceback_folds_repeats(self) -> None:
        run = self.fathom(self.write("main.py", "def f():\n    f()\nf()\n"))
        self.assertIn("[Previous line repeated 996 more times]", run.stderr)

    def test_traceback_module_finds_the_source(self) -> None:
        source = "import traceback\ntry:\n    {}[1]\nexcept KeyError:\n    print(traceback.format_exc())\n"
        self.assertIn("    {}[1]\n", self.output(self.write("main.py", source)))
