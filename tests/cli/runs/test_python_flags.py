"""The flags of `python3`, which let Fathom stand in for it."""

from harness import FathomTest

WARN = "import warnings; warnings.warn('old', DeprecationWarning); print('on')"


class PythonFlagsTest(FathomTest):
    def test_each_flag_shows_in_sys_flags(self) -> None:
        names = {"B": "dont_write_bytecode", "E": "ignore_environment", "I": "isolated", "O": "optimize"}
        names |= {"S": "no_site", "s": "no_user_site", "q": "quiet", "P": "safe_path"}
        for flag, name in names.items():
            with self.subTest(flag):
                self.assertEqual(self.output(f"-{flag}", "-c", f"import sys; print(int(sys.flags.{name}))"), "1")

    def test_flags_join(self) -> None:
        self.assertEqual(self.output("-uBOc", "print(__debug__)"), "False")

    def test_flags_after_the_program_are_its_own(self) -> None:
        self.write("main.py", "import sys; print(sys.argv[1:], __debug__)")
        self.assertEqual(self.output("main.py", "-O"), "['-O'] True")

    def test_optimising_drops_assertions_and_then_docstrings(self) -> None:
        self.write("helper.py", "'words'\nassert False")
        self.write("main.py", "import helper; assert False; print(helper.__doc__)")
        self.assertEqual(self.output("-O", "main.py"), "words")
        self.assertEqual(self.output("-OO", "main.py"), "None")

    def test_isolation_leaves_the_folder_of_the_program_out(self) -> None:
        self.write("helper.py", "")
        self.write("main.py", "import helper")
        for flag in ("-I", "-P"):
            self.assertIn("ModuleNotFoundError", self.fathom(flag, "main.py").stderr)

    def test_warning_filters(self) -> None:
        self.assertEqual(self.fathom("-W", "ignore", "-c", WARN).stderr, "")
        run = self.fathom("-Werror::DeprecationWarning", "-c", WARN)
        self.assertEqual(run.stdout, "")
        self.assertTrue(run.stderr.endswith("DeprecationWarning: old\n"), run.stderr)

    def test_implementation_options(self) -> None:
        show = "import sys; print(sys._xoptions, sys.get_int_max_str_digits())"
        self.assertEqual(
            self.output("-X", "mine", "-Xint_max_str_digits=700", "-c", show),
            "{'mine': True, 'int_max_str_digits': '700'} 700",
        )

    def test_version(self) -> None:
        version = self.output("-c", "import platform; print(platform.python_version())")
        self.assertEqual(self.output("-V"), f"Python {version}")

    def test_unbuffered_output_arrives_while_the_program_runs(self) -> None:
        process = self.start("-u", "-c", "import sys; print('ready'); sys.stdin.buffer.read()")
        assert process.stdout
        self.assertEqual(process.stdout.readline(), b"ready\n")
        self.finish(process, "")

    def test_prompt_after_the_program(self) -> None:
        run = self.fathom("-i", "-c", "answer = 41; 1 / 0", stdin="answer + 1\n")
        self.assertEqual(run.stdout, "42\n")
        self.assertIn("ZeroDivisionError", run.stderr)
        self.assertIn(">>> ", run.stderr)
