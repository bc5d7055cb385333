"""Naming the program, the options that are not limits or grants, and wrong command lines."""

import platform
import re
import shutil
import unittest

from harness import ROOT, FathomTest

SHOW = "import sys; print(sys.argv, __name__)"

LICENCES = {
    **dict.fromkeys(["gmp", "nettle", "libunistring", "libseccomp", "glibc"], "common-licenses/LGPL"),
    **dict.fromkeys(["bzip2", "cli11", "xxhash"], "Redistribution and use in source and binary forms"),
    **dict.fromkeys(["boost", "expat"], "Permission is hereby granted, free of charge"),
    **({"asmjit": "Petr Kobalicek"} if platform.machine() == "x86_64" else {}),
    "libb2": "CC0 1.0 Universal",
    "zlib": "Jean-loup Gailly",
    "gcc": "GCC RUNTIME LIBRARY EXCEPTION",
    "tzdata": "public",
    "python": "PYTHON SOFTWARE FOUNDATION LICENSE",
    "/usr/share/common-licenses/GPL-3": "GNU GENERAL PUBLIC LICENSE Version 3",
    "/usr/share/common-licenses/LGPL-2.1": "GNU LESSER GENERAL PUBLIC LICENSE Version 2.1",
    "/usr/share/common-licenses/LGPL-3": "GNU LESSER GENERAL PUBLIC LICENSE Version 3",
}


class ProgramTest(FathomTest):
    def test_file_gets_what_follows_it(self) -> None:
        self.write("main.py", SHOW)
        self.assertEqual(self.output("main.py", "--help", "-c"), "['main.py', '--help', '-c'] __main__")

    def test_file_after_separator(self) -> None:
        self.write("-odd.py", SHOW)
        self.assertEqual(self.output("--", "-odd.py"), "['-odd.py'] __main__")

    def test_code(self) -> None:
        self.assertEqual(self.output("-c", SHOW, "--seed"), "['-c', '--seed'] __main__")
        self.assertEqual(self.output("-cprint(1)"), "1")

    def test_standard_input(self) -> None:
        self.assertEqual(self.output("-", "a", stdin=SHOW), "['-', 'a'] __main__")
        self.assertEqual(self.output(stdin=SHOW), "[''] __main__")

    def test_module(self) -> None:
        path = self.write("package/__main__.py", SHOW)
        self.assertEqual(self.output("-m", "package", "a"), f"['{path}', 'a'] __main__")

    def test_module_of_the_library(self) -> None:
        self.assertEqual(self.output("-m", "json.tool", "--compact", stdin="[1,  2]"), "[1,2]")

    def test_examples_run(self) -> None:
        for example in sorted((ROOT / "examples").glob("*.py")):
            with self.subTest(example.name):
                limit = "20000" if example.stem == "limits" else "none"
                run = self.fathom("--step-limit", limit, example)
                self.assertEqual(run.report["status"], "ok" if limit == "none" else "step_limit")
                self.assertTrue(run.stdout)


class OptionTest(FathomTest):
    def test_help_and_manual_name_the_same_options(self) -> None:
        options = [word.split(",")[-1] for word in self.output("--help").split() if "--" in word]
        manual = (ROOT / "docs/command-line.md").read_text()
        self.assertIn("--time-limit", options)
        self.assertEqual([option for option in options if f"`{option}" not in manual], [])

    def test_version(self) -> None:
        self.assertRegex(self.output("--version"), r"^Fathom \d+\.\d+\.\d+ \(Python 3\.15\)$")

    def test_licences(self) -> None:
        text = self.output("--licences")
        for part in "The Fathom authors", "GMP", "PYTHON SOFTWARE FOUNDATION LICENSE":
            self.assertIn(part, text)

    @unittest.skipUnless(shutil.which("dpkg-query"), "other systems need not have the texts")
    def test_licences_are_complete(self) -> None:
        parts = re.split(r"\n={79}\n(\S+).*\n={79}\n", self.output("--licences"))
        texts = {name: " ".join(text.split()) for name, text in zip(parts[1::2], parts[2::2], strict=True)}
        for name, words in LICENCES.items():
            self.assertIn(words, texts[name], name)
        self.assertEqual([name for name, text in texts.items() if "was not found on the machine" in text], [])

    def test_disassemble_does_not_run(self) -> None:
        text = self.output("--disassemble", "-c", "def twice(x): return x + x\nraise SystemExit(3)")
        self.assertIn("twice", text)
        self.assertIn("Add", text)

    def test_seed_fixes_random_but_not_urandom(self) -> None:
        program = "import os, random; print(random.random(), os.urandom(16).hex())"
        first, second = (self.output("--seed=1", "-c", program).split() for _ in range(2))
        self.assertEqual(first[0], second[0])
        self.assertNotEqual(first[1], second[1])
        self.assertNotEqual(first[0], self.output("-c", program).split()[0])

    def test_environment_is_only_what_is_named(self) -> None:
        options = ["--env", "A=b=c", "--env", "SHARED", "--env", "UNSET"]
        process = self.start(*options, "-c", "import os; print(dict(os.environ))", env={"SHARED": "1", "SECRET": "2"})
        self.assertEqual(self.finish(process).stdout, "{'A': 'b=c', 'SHARED': '1'}\n")


class MistakeTest(FathomTest):
    def test_each_gets_one_line(self) -> None:
        mistakes = {
            "missing.py": "can't open file 'missing.py': No such file or directory",
            ".": "can't open file '.': Is a directory",
            "--frobnicate x.py": "unknown option '--frobnicate'",
            "-x": "unknown option '-x'",
            "-c": "-c needs a value",
            "--seed": "--seed needs a value",
            "--seed -1 -c pass": "--seed needs a whole number",
            "--time-limit soon -c pass": "--time-limit needs a positive number of seconds",
            "--time-limit nan -c pass": "--time-limit needs",
            "--step-limit 1.5 -c pass": "--step-limit needs a whole number",
            "--memory-limit 5X -c pass": "--memory-limit needs a size",
            "--recursion-limit 0 -c pass": "--recursion-limit needs a number of at least 1",
            "--allow-read nowhere -c pass": "--allow-read needs a folder that exists, not 'nowhere'",
            "--env =1 -c pass": "--env needs NAME",
            "--report nowhere/report -c pass": "can't write the report",
        }
        for arguments, message in mistakes.items():
            with self.subTest(arguments):
                run = self.fathom(*arguments.split())
                self.assertEqual((run.code, run.stdout, run.stderr.count("\n")), (2, "", 1))
                self.assertIn(message, run.stderr)
