"""--python in a single run."""

import signal
import time

from cpython_harness import PYTHON, CPythonTest

OPTION = ("--python", PYTHON)


class SingleRunTest(CPythonTest):
    def test_nothing_is_lost_or_done_twice(self) -> None:
        code = "import sys; print(input(), sys.argv, flush=True); import syslog; print(input()); sys.exit(3)"
        run = self.fathom(*OPTION, "-c", code, "word", stdin="a\nb\n")
        self.assertEqual((run.code, run.stdout, run.stderr), (3, "a ['-c', 'word']\nb\n", ""))
        self.assert_has(run.report, engine="cpython", status="exit")

    def test_programs_that_stay(self) -> None:
        run = self.fathom(*OPTION, "-c", "print(input()); import absent_in_both", stdin="a")
        self.assertEqual((run.code, run.stdout), (1, "a\n"))
        self.assert_has(run.report, engine="fathom", missing_module="absent_in_both")

    def test_forms_of_program(self) -> None:
        self.write("main.py", "import parts.helper, struct; print(parts.helper.NAME, struct.NAME, __name__)")
        self.write("parts/helper.py", "import syslog; NAME = 1")
        self.write("struct.py", "NAME = 2")
        self.assertEqual(self.output(*OPTION, "main.py"), "1 2 __main__")
        self.assertEqual(self.output(*OPTION, "-m", "main"), "1 2 __main__")
        self.assertEqual(self.output(*OPTION, "-", stdin="import syslog; print(__file__)"), "<stdin>")

    def test_own_folder_is_only_for_import(self) -> None:
        self.write("secret", "contents")
        (self.folder / "disguised.py").symlink_to("secret")
        for code in ("open('secret')", "import disguised"):
            self.write("main.py", f"import syslog; open(__file__).close(); print('ran'); {code}")
            run = self.fathom(*OPTION, "main.py")
            self.assertEqual((run.code, run.stdout), (1, "ran\n"))
            self.assertNotIn("contents", run.stderr)
        self.assertEqual(
            self.output(*OPTION, "--allow-read", ".", "-c", "import _hashlib; print(*open('secret'))"), "contents"
        )

    def test_limits(self) -> None:
        run = self.fathom(*OPTION, "--output-limit", "5", "-c", "import syslog; print('x' * 9)")
        self.assertEqual((run.code, run.stdout), (124, "xxxxx"))
        run = self.fathom(*OPTION, "--step-limit", "1000000", "-c", "import syslog")
        self.assertEqual(run.code, 2)
        self.assertIn("cannot have a step limit", run.stderr)

    def test_crash(self) -> None:
        run = self.fathom(*OPTION, "-c", "import ctypes; ctypes.string_at(0)")
        self.assert_has(run.report, status="crashed", exit_code=run.code)

    def test_waiting_for_input_is_free(self) -> None:
        process = self.start(*OPTION, "--time-limit", "0.5", "-c", "import _hashlib; print(flush=True); print(input())")
        assert process.stdout
        process.stdout.readline()
        time.sleep(1)
        self.assertEqual(self.finish(process, "late").stdout, "late\n")

    def test_interrupt(self) -> None:
        for start in ("import syslog", "pass"):
            process = self.start(*OPTION, "-c", f"{start}\nprint(flush=True)\nwhile True: pass")
            assert process.stdout
            process.stdout.readline()
            process.send_signal(signal.SIGINT)
            self.assert_has(self.finish(process).report, status="interrupted", exit_code=130)
