"""The REPL's editor, through a pseudo-terminal."""

from terminal_harness import TerminalTest

UP, DOWN, LEFT, PAGE_UP, BACKSPACE = "\x1b[A", "\x1b[B", "\x1b[D", "\x1b[5~", "\x7f"
CTRL_A, CTRL_C, CTRL_K, CTRL_R, CTRL_U, CTRL_W, CTRL_Y = "\x01", "\x03", "\x0b", "\x12", "\x15", "\x17", "\x19"


def pasted(text: str) -> str:
    return "\x1b[200~" + text.replace("\n", "\r") + "\x1b[201~"


class EditorTest(TerminalTest):
    def test_blocks_are_indented(self) -> None:
        self.begin()
        self.press("def sign(x):  # of x\r", "\n...     ")
        self.press("if x < 0:\r", "\n...         ")
        self.press("return -1\r", "\n...         ")
        self.press(f"{BACKSPACE}return 1\r", "\n...     ")
        self.press("\r")
        self.assertEqual(self.enter("sign(-5), sign(5)"), "(-1, 1)")

    def test_a_block_is_recalled_and_edited_whole(self) -> None:
        self.begin()
        self.assertEqual(self.enter("for i in 1, 2:", "print(i)", ""), "1\n2")
        self.leave()
        self.begin()
        shown = self.press(f"{UP}{UP}\x05{LEFT}, 3{DOWN}\r\r")
        self.assertEqual(shown, ">>> for i in 1, 2, 3:\n...     print(i)\n...\n1\n2\n3")

    def test_a_paste_runs_only_at_enter(self) -> None:
        self.begin()
        self.press(pasted("def f():\n    a = 1\n\n    return a\nf()\nf() + 1"), "... f() + 1")
        self.assertEqual(self.enter(""), "2")

    def test_a_paste_that_is_not_marked_keeps_its_indentation(self) -> None:
        self.begin()
        self.assertEqual(self.enter("if 0:", "  print(1)", "else:", "  print(2)", ""), "2")

    def test_completion(self) -> None:
        self.write("nearby.py", "")
        self.begin("--allow-read", ".")
        self.enter("quantity = 'abc'")
        self.assertEqual(self.enter("quan\t.upp\t"), "'ABC'")
        self.assertRegex(self.press("quantity.isa\t", "isascii()  "), r"\nisalnum\(\) +isalpha\(\)")
        self.press(CTRL_C)
        self.assertEqual(self.enter("from collec\t import Ordered\t; import nearb\t; OrderedDict()"), "OrderedDict()")

    def test_completion_that_does_not_end_is_stopped(self) -> None:
        self.begin("--step-limit", "100000")
        self.enter("class Endless:", " def __dir__(self):", "  while True: pass", "")
        self.enter("endless = Endless()")
        self.assertIn("step limit", self.press("endless.\t"))
        self.assertEqual(self.enter("1"), "1")

    def test_cutting_and_searching(self) -> None:
        self.begin()
        self.assertEqual(self.enter(f"junk{CTRL_U}10 + more{CTRL_W}1{CTRL_A}{CTRL_K}2 * {CTRL_Y}"), "21")
        self.enter("'other'")
        self.assertEqual(self.enter(f"{CTRL_R}10 +"), "21")
        self.assertEqual(self.enter(f"'o{PAGE_UP}"), "'other'")

    def test_long_and_unfinished_lines(self) -> None:
        self.begin()
        self.assertTrue(self.press(f"len('{'x' * 250}'){CTRL_A}1 + \r").endswith("\n251"))
        self.assertEqual(self.enter("print(end='kept')"), "kept")

    def test_colour(self) -> None:
        self.begin()
        self.enter("len('a') if 1 else 2  # why")
        for part in "1;35m>>> ", "36mlen", "32m'a'", "1;34mif", "33m1", "31m# why":
            self.assertIn("\x1b[" + part, self.written)

    def test_no_colour(self) -> None:
        self.begin(NO_COLOR="1")
        self.assertIn("ZeroDivisionError", self.enter("len('a') / 0"))
        self.assertNotRegex(self.written, r"\x1b\[[\d;]*m")

    def test_dumb_terminal(self) -> None:
        self.begin(TERM="dumb")
        self.press("if True:\r", "\n... ")
        self.press("  1 / 0\r", "\n... ")
        self.assertIn("ZeroDivisionError", self.press("\r"))
        self.assertNotIn("\x1b", self.written)
        self.assertEqual(self.leave(), (0, "ok"))

    def test_commands(self) -> None:
        self.begin()
        self.assertIn("Help on built-in function len", self.enter("help(len)"))
        self.press("help\r", "help> ")
        self.press("q\r")
        self.screen.row = 0  # where the result is looked for
        self.press("clear\r1\r", ">>> 1\n1\n>>> ")
        self.assertNotIn("help", self.screen.text())
        self.enter("quit = 5")
        self.assertEqual(self.enter("quit"), "5")
        self.assertEqual(self.leave("exit\r")[0], 0)
