"""Tracebacks on a crash. A program cannot crash Fathom, so enabling them is only recorded."""

import sys

from _fathom_refusal import refusing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import TextIO

_settings = {"is_enabled": False}


def enable(file: "TextIO | None" = None, all_threads: bool = True, c_stack: bool = True) -> None:
    _settings["is_enabled"] = True


def disable() -> bool:
    was_enabled, _settings["is_enabled"] = _settings["is_enabled"], False
    return was_enabled


def is_enabled() -> bool:
    return _settings["is_enabled"]


def dump_traceback(file: "TextIO | None" = None, all_threads: bool = True) -> None:
    """Print the stack of the calling thread."""
    file = file or sys.stderr
    print("Stack (most recent call first):", file=file)
    frame: FrameType | None = sys._getframe(1)
    while frame is not None:
        print(f'  File "{frame.f_code.co_filename}", line {frame.f_lineno} in {frame.f_code.co_name}', file=file)
        frame = frame.f_back


def cancel_dump_traceback_later() -> None:
    """Do nothing: no dump is ever pending."""


def unregister(signum: int) -> bool:
    """Say that it was not registered, since none can be."""
    return False


dump_traceback_later = refusing("start a watchdog; use signal.alarm, or the option --time-limit", is_on_cpython=True)
register = refusing("receive a signal from outside", is_on_cpython=True)
dump_c_stack = refusing("see the native stack", is_on_cpython=True)
