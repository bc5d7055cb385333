"""The life of one child: set the stage, run the program and its plan, and shut down."""

import signal
import sys
import threading
from atexit import _run_exitfuncs as run_exit_functions
from collections.abc import Callable
from gc import collect
from importlib import import_module
from os import _exit, fsdecode
from types import FrameType
from typing import Any, NamedTuple, NoReturn

from . import failures, recursion, streams
from .channel import Channel, Order
from .stage import compile_shown, make_main_module, set_stage

EXIT_OUTPUT_LOST = 120

join_threads = vars(threading)["_shutdown"]


class Referee(NamedTuple):
    """Of _fathom_trial."""

    make_engine: Callable[..., object]
    begin: Callable[..., Any]


class Trial:
    def __init__(self, order: Order, channel: Channel, library_folders: list[str], visible_paths: list[str]) -> None:
        self.order = order
        self.channel = channel
        self.library_folders = library_folders
        set_stage(order, channel, visible_paths)
        signal.signal(signal.SIGXCPU, self.say_last_words)

    def run(self, referee: Referee | None) -> NoReturn:
        exit_code = 0
        try:
            self.run_program(referee)
        except BaseException as error:
            recursion.make_room_for_report()
            exit_code = failures.handle_uncaught(error, self.channel, self.library_folders)
        if not self.shut_down():
            exit_code = EXIT_OUTPUT_LOST
        try:
            self.channel.ask("end", str(exit_code))
        finally:
            _exit(exit_code)

    def run_program(self, referee: Referee | None) -> None:
        order = self.order
        main = make_main_module()
        names = vars(main)
        recursion.discount_own_levels(bool(order.plan))
        if order.form == "module":
            sys.setrecursionlimit(order.recursion_limit)
            import_module("runpy")._run_module_as_main(fsdecode(order.source))
            return
        if order.form == "file":
            names.update(__file__=order.filename)
            if sys.version_info < (3, 15):
                names.update(__cached__=None)
        prelude = compile_shown(order.prelude, "<prelude>") if order.prelude else None
        program = compile_shown(order.source, order.filename)
        plan = None
        if order.plan and referee is not None:
            engine = referee.make_engine(self.channel, prelude, program, self.library_folders)
            plan = referee.begin(order.plan, main, engine)
            order.plan = []  # it has the test's source
        sys.setrecursionlimit(order.recursion_limit)
        if prelude is not None:
            exec(prelude, names)
        if plan is None:
            exec(program, names)
            return
        plan.before_program()
        exec(program, names)
        self.channel.tell("program")
        plan.after_program()
        if plan.run() is True:
            self.channel.tell("passed")

    def shut_down(self) -> bool:
        """As far as a program could tell. The rest would only copy the server's pages. False if output is lost."""
        for step in (join_threads, run_exit_functions):
            try:
                step()
            except BaseException as error:
                failures.trim(error)
                failures.show(error)
        is_whole = self.channel.flush_streams()
        streams.flush_open_files()
        sys.modules.pop("__main__", None)
        collect()
        self.channel.flush_streams()
        return is_whole

    def say_last_words(self, number: int, frame: FrameType | None) -> NoReturn:
        """The supervisor has its verdict, and will kill the process in a moment if this does not."""
        try:
            while frame is not None and not failures.is_of_program(frame.f_code, self.library_folders):
                frame = frame.f_back
            if frame is not None:
                self.channel.tell("stopped", failures.describe_site(frame.f_code, frame.f_lineno))
            self.channel.flush_streams()
        finally:
            _exit(128 + number)
