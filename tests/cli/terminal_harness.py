"""A pseudo-terminal with Fathom's REPL on it, and a model of its screen."""

import codecs
import fcntl
import os
import pty
import re
import select
import termios

from harness import TIMEOUT, FathomTest

CTRL_D = "\x04"
COLUMNS = 100
COMMAND = re.compile(r"\x1b\[([?\d;]*)([A-Za-z])")


class Screen:
    """It never scrolls anything away, and takes every character to be one column wide."""

    def __init__(self) -> None:
        self.rows = [""]
        self.row = self.column = 0
        self.sequence = ""

    def feed(self, character: str) -> None:
        if self.sequence or character == "\x1b":
            self.sequence += character
            if command := COMMAND.fullmatch(self.sequence):
                self.sequence = ""
                self.obey(*command.groups())
        elif character == "\r":
            self.column = 0
        elif character == "\n":
            self.move_down()
        else:
            if self.column == COLUMNS:
                self.move_down()
                self.column = 0
            row = self.rows[self.row].ljust(self.column)
            self.rows[self.row] = row[: self.column] + character + row[self.column + 1 :]
            self.column += 1

    def move_down(self) -> None:
        self.row += 1
        self.rows += [""] * (self.row == len(self.rows))

    def obey(self, number: str, letter: str) -> None:
        if letter == "A":
            self.row -= int(number)
        elif letter == "C":
            self.column += int(number)
        elif letter == "H":
            self.row = self.column = 0
        elif letter == "J":
            self.rows[self.row :] = [self.rows[self.row][: self.column]]

    def text(self, first_row: int = 0) -> str:
        *rows, last = self.rows[first_row:] or [""]
        return "".join(row.rstrip() + "\n" for row in rows) + last


def take_terminal() -> None:
    fcntl.ioctl(0, termios.TIOCSCTTY, 0)


class TerminalTest(FathomTest):
    def begin(self, *options: str, **variables: str) -> None:
        self.keyboard, self.terminal = pty.openpty()
        self.addCleanup(os.close, self.keyboard)
        self.addCleanup(os.close, self.terminal)
        termios.tcsetwinsize(self.terminal, (24, COLUMNS))
        self.screen = Screen()
        self.written = ""
        self.decoder = codecs.getincrementaldecoder("utf-8")()
        self.process = self.start(
            *options,
            **dict.fromkeys(["stdin", "stdout", "stderr"], self.terminal),
            env={"HOME": str(self.folder), "TERM": "xterm", **variables},
            start_new_session=True,
            preexec_fn=take_terminal,
        )
        self.addCleanup(self.process.wait)
        self.addCleanup(self.process.kill)
        self.assertIn("Fathom", self.press(""))

    def press(self, keys: str, until: str = "\n>>> ") -> str:
        """What the screen shows from the cursor's row on, once that ends with the given text."""
        first_row = self.screen.row
        os.write(self.keyboard, keys.encode())
        while not self.screen.text(first_row).endswith(until):
            self.assertTrue(select.select([self.keyboard], [], [], TIMEOUT)[0], self.screen.text())
            for character in self.decoder.decode(os.read(self.keyboard, 1)):
                self.written += character
                self.screen.feed(character)
        return self.screen.text(first_row).removesuffix(until)

    def enter(self, *lines: str) -> str:
        """What the statement prints. Its lines are typed at one go."""
        return "\n".join(self.press("\r".join(lines) + "\r").split("\n")[len(lines) :])

    def leave(self, keys: str = CTRL_D) -> tuple[int, str]:
        os.write(self.keyboard, keys.encode())
        run = self.finish(self.process)
        self.assertTrue(termios.tcgetattr(self.terminal)[3] & termios.ECHO)
        return run.code, run.report["status"]
