"""The REPL, through a pseudo-terminal."""

from terminal_harness import TerminalTest

CTRL_A, CTRL_C, UP, LEFT, BACKSPACE = "\x01", "\x03", "\x1b[A", "\x1b[D", "\x7f"


class ReplTest(TerminalTest):
    def test_values_are_shown_and_kept(self) -> None:
        self.begin()
        self.assertEqual(self.enter("6 * 7"), "42")
        self.assertEqual(self.enter("None"), "")
        self.assertEqual(self.enter(""), "")
        self.assertEqual(self.enter("_ + 1, 'é漢', __name__"), "(43, 'é漢', '__main__')")
        self.assertEqual(self.leave(), (0, "ok"))

    def test_statements_span_lines(self) -> None:
        self.begin()
        self.assertEqual(self.enter("def twice(x):", "\treturn 2 * x", ""), "")
        self.assertEqual(self.enter("twice([1,", "", "2])"), "[1, 2, 1, 2]")
        self.enter("from __future__ import annotations")
        self.assertEqual(self.enter("x: undefined = 1; __annotations__"), "{'x': 'undefined'}")

    def test_errors_are_shown(self) -> None:
        self.begin()
        self.assertEqual(
            self.enter("1 / 0"),
            'Traceback (most recent call last):\n  File "<python-input-0>", line 1, in <module>\n    1 / 0\n    ~~^~~\n'
            "ZeroDivisionError: division by zero",
        )
        self.assertEqual(self.enter("import sys; sys.last_type"), "<class 'ZeroDivisionError'>")
        self.assertEqual(
            self.enter("1 ? 2"), '  File "<python-input-2>", line 1\n    1 ? 2\n      ^\nSyntaxError: invalid syntax'
        )
        self.assertEqual(self.leave(), (0, "ok"))

    def test_exit(self) -> None:
        for statement in "exit(3)", "import os; os._exit(3)":
            self.begin()
            self.assertEqual(self.leave(f"{statement}\r"), (3, "exit"))

    def test_editing_and_history(self) -> None:
        self.begin()
        self.assertEqual(self.enter(f"29{BACKSPACE}4{LEFT}3{CTRL_A}1"), "1234")
        self.assertEqual(self.enter(f"{UP}5"), "12345")
        self.leave()
        self.begin()
        self.assertEqual(self.enter(UP + UP), "1234")

    def test_prompts_input_and_imports(self) -> None:
        self.write("nearby.py", "answer = 42")
        self.begin()
        self.assertEqual(self.enter("import nearby, sys; nearby.answer"), "42")
        self.press("input('name' + '? ')\r", "name? ")
        self.assertEqual(self.enter("Ada"), "'Ada'")
        self.press("sys.ps1 = 7\r", "\n7")

    def test_ctrl_c_drops_the_lines_so_far(self) -> None:
        self.begin()
        self.press("if True:\r", "\n...     ")
        self.press("  dropped", "dropped")
        self.assertIn("\nKeyboardInterrupt", self.press(CTRL_C))
        self.assertEqual(self.enter("1"), "1")

    def test_ctrl_c_stops_the_statement(self) -> None:
        self.begin()
        self.enter("import itertools, time; kept = 5")
        for endless in "any(x < 0 for x in itertools.count())", "time.sleep(1000)", "input()":
            self.press(f"print('go' * 2); {endless}\r", "gogo\n")
            self.assertIn("interrupted at line 1", self.press(CTRL_C))
            self.assertEqual(self.enter("kept"), "5")
        self.assertEqual(self.leave(), (0, "ok"))

    def test_an_import_that_was_stopped_starts_again(self) -> None:
        self.write("slow.py", "import sys\nwhile not hasattr(sys, 'ready'): pass\nanswer = 42")
        self.begin("--step-limit", "100000")
        self.assertIn("step limit", self.enter("import slow"))
        self.assertEqual(self.enter("import sys; sys.ready = 1; import slow; slow.answer"), "42")

    def test_each_statement_has_the_limits_anew(self) -> None:
        self.begin("--step-limit", "100000", "--output-limit", "100")
        for _ in range(4):
            self.assertEqual(self.enter("for i in range(40000): pass", ""), "")
            self.assertEqual(self.enter("print('x' * 60)"), "x" * 60)
        self.assertIn("step limit", self.enter("while True: pass", ""))
        self.assertIn("output limit", self.enter("print('x' * 200)"))
        self.assertEqual(self.enter("i"), "39999")
        self.assertEqual(self.leave(), (0, "ok"))

    def test_a_full_heap_can_be_emptied(self) -> None:
        self.begin("--memory-limit", "16M")
        self.enter("hoard = []")
        for _ in range(2):
            self.assertIn("memory limit", self.enter("while True: hoard.append(bytes(100000))", ""))
        self.assertEqual(self.enter("del hoard"), "")
        self.assertEqual(self.enter("len(bytes(8000000))"), "8000000")

    def test_a_stop_releases_what_its_statement_held(self) -> None:
        self.begin("--step-limit", "100000")
        self.enter("from threading import *; kept, lock, other, permits = Lock(), Lock(), Lock(), Semaphore()")
        self.enter("kept.acquire()")
        self.assertIn("step limit", self.enter("with lock, permits:", " while True: pass", ""))
        self.enter("Thread(target=lambda: other.acquire() and Event().wait()).start()")
        states = self.enter("kept.locked(), lock.locked(), other.locked(), permits.acquire(False)")
        self.assertEqual(states, "(True, False, False, True)")

    def test_threads_last_until_a_stop(self) -> None:
        self.begin()
        self.enter("import threading; go = threading.Event()")
        self.enter("worker = threading.Thread(target=go.wait); worker.start()")
        self.assertEqual(self.enter("worker.is_alive()"), "True")
        self.assertIn("deadlock", self.enter("worker.join()"))
        self.assertEqual(self.enter("worker.is_alive()"), "False")
        self.assertEqual(self.leave(), (0, "ok"))
