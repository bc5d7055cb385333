"""The life of a child that is a session. src/workers/cpython/session_child.h lists its messages.

The main thread runs the cells. A second thread listens, and `threading` does not know of it.
"""

import ast
import io
import os
import signal
import sys
import threading
from _thread import start_new_thread
from contextlib import redirect_stderr
from queue import SimpleQueue
from tempfile import TemporaryFile
from types import CodeType, FrameType
from typing import Any, NamedTuple, NoReturn

from _fathom_session import awaiting

from . import failures, kernel, plain_values, recursion, streams
from .channel import Channel, Order, encode
from .host_functions import Bindings, Calls, Stop
from .session_files import Files
from .stage import compile_shown, make_main_module, set_stage, show_source

NO_STEP_LIMIT = (None, 2**63 - 1)
NO_VALUE = plain_values.write_last_value(None, False, sys.maxsize)


class Cell(NamedTuple):
    statements: CodeType
    expression: CodeType | None
    is_displayed: bool


def compile_cell(source: str, filename: str) -> Cell:
    def translate(given: Any, mode: str, flags: int = 0) -> Any:
        return compile(given, filename, mode, flags | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)

    lines = show_source(source.replace("\r\n", "\n").replace("\r", "\n"), filename)
    tree = translate(source, "exec", ast.PyCF_ONLY_AST)
    if not tree.body or not isinstance(tree.body[-1], ast.Expr):
        return Cell(translate(tree, "exec"), None, False)
    last = tree.body.pop()
    statements = translate(tree, "exec")
    rest_of_line = encode(lines[last.end_lineno - 1])[last.end_col_offset :].partition(b"#")[0]
    return Cell(statements, translate(ast.Expression(last.value), "eval"), b";" not in rest_of_line)


def replace_input(contents: bytes) -> None:
    with TemporaryFile() as file:
        file.write(contents)
        file.seek(0)
        os.dup2(file.fileno(), 0)
    streams.open_standard_stream(0)


class Session:
    def __init__(self, order: Order, channel: Channel, library_folders: list[str], visible_paths: list[str]) -> None:
        self.order = order
        self.channel = channel
        self.library_folders = library_folders
        value_limit, *data_folders = channel.listen()
        self.main = make_main_module()
        self.calls = Calls(channel, int(value_limit))
        self.bindings = Bindings(self.calls, self.main)
        self.files = Files(channel, data_folders)
        self.requests: Any = SimpleQueue()
        self.run_count = 0
        self.has_run_prelude = False
        self.can_stop = False
        self.earlier_threads: list[threading.Thread] = []
        set_stage(order, channel, visible_paths)
        # The caller may be listening, and the process may be killed.
        channel.streams[0].reconfigure(line_buffering=True)

    def serve(self) -> NoReturn:
        start_new_thread(self.listen, ())
        recursion.discount_own_levels(has_plan=True)
        sys.setrecursionlimit(self.order.recursion_limit)
        signal.signal(signal.SIGXCPU, self.stop)
        self.channel.tell("reply", "0")
        while True:
            self.take_turn(self.requests.get())

    def listen(self) -> NoReturn:
        signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())  # they must wake the main thread
        try:
            while True:
                kind, *details = self.channel.listen()
                if kind == b"run":
                    self.requests.put(details.pop())
                elif kind == b"answer":
                    self.calls.accept_answer(int(details[0]), details.pop())
                else:
                    self.files.serve(kind, details)
        finally:
            os._exit(1)  # the program has closed the channel

    def take_turn(self, request: bytes) -> None:
        exit_code, value, site = 0, NO_VALUE, ""
        self.earlier_threads = threading.enumerate()
        try:
            try:
                value = self.run(request)
            finally:
                self.can_stop = False
        except Stop as stop:
            self.end_new_threads()
            if entry := failures.find_site(stop, self.library_folders):
                site = failures.describe_site(entry.tb_frame.f_code, entry.tb_lineno)
        except BaseException as error:
            exit_code = self.report(error)
        signal.setitimer(signal.ITIMER_REAL, 0)  # an alarm belongs to the run that set it
        signal.signal(signal.SIGXCPU, self.stop)
        self.channel.flush_streams()
        self.channel.tell("done", str(exit_code), site, value)

    def run(self, request: bytes) -> bytes:
        _, _, _, step_limit, _, _, source, given_input, functions, inputs = plain_values.read(request)
        # The caller announces each only once, so they are taken even from a run that is refused.
        for description in functions:
            self.bindings.add(*description)
        if step_limit not in NO_STEP_LIMIT:
            raise NotImplementedError("step_limit is not available on the cpython engine")
        self.run_count += 1
        self.bindings.restore()
        names = vars(self.main)
        names.update(inputs)
        if given_input is not None:
            replace_input(given_input)
        self.can_stop = True
        if not self.has_run_prelude:
            self.has_run_prelude = True
            exec(compile_shown(self.order.prelude, "<prelude>"), names)
        cell = compile_cell(source, f"<run {self.run_count}>")
        if any(code and code.co_flags & awaiting.IS_COROUTINE for code in (cell.statements, cell.expression)):
            value, error = awaiting.run_on_loop(cell.statements, cell.expression, names)
            if error is not None:
                raise error
        else:
            exec(cell.statements, names)
            value = cell.expression and eval(cell.expression, names)
        return plain_values.write_last_value(value, cell.is_displayed, self.calls.value_limit)

    def report(self, error: BaseException) -> int:
        """It goes apart from the output, since it has room of its own. Returns the exit code."""
        limit = sys.getrecursionlimit()
        recursion.make_room_for_report()
        with redirect_stderr(io.StringIO()) as text:
            exit_code = failures.handle_uncaught(error, self.channel, self.library_folders)
        sys.setrecursionlimit(limit)
        self.channel.tell("report", text.getvalue()[-failures.LONGEST_REPORT :])
        return exit_code

    def stop(self, number: int, frame: FrameType | None) -> None:
        """The signal comes again if this lets it pass, as it must halfway through a message."""
        if self.can_stop and not (frame is not None and frame.f_code is Channel.tell.__code__):
            self.end_new_threads()
            raise Stop

    def end_new_threads(self) -> None:
        for thread in threading.enumerate():
            if thread not in self.earlier_threads and thread.ident is not None:
                kernel.end_thread(thread.ident)
