"""Reports an exception that nothing has caught, as CPython would, and without the server's frames."""

import sys
from traceback import print_exception
from types import CodeType, TracebackType

from .channel import Channel

LONGEST_MESSAGE = 64 << 10
DEFAULT_HOOK = sys.excepthook


def is_of_program(code: CodeType, library_folders: list[str]) -> bool:
    libraries = ("<fathom>/", "<frozen ", "<prelude>", *(folder + "/" for folder in library_folders))
    # A compiled extension names its source by a relative path.
    return not code.co_filename.startswith(libraries) and not code.co_filename.endswith((".pyx", ".pxi", ".pxd"))


def trim(error: BaseException) -> TracebackType | None:
    entry = error.__traceback__
    while entry is not None and entry.tb_frame.f_code.co_filename.startswith("<fathom>/"):
        entry = entry.tb_next
    error.__traceback__ = entry
    return entry


def find_line(error: BaseException, library_folders: list[str]) -> int:
    line = 0
    entry = error.__traceback__
    while entry is not None:
        if is_of_program(entry.tb_frame.f_code, library_folders):
            line = entry.tb_lineno or 0
        entry = entry.tb_next
    if not line and isinstance(error, SyntaxError) and type(error.lineno) is int:
        return error.lineno
    return line


def exit_code_of(request: SystemExit) -> int:
    if request.code is None or isinstance(request.code, int):
        return (request.code or 0) & 0xFF
    try:
        print(request.code, file=sys.stderr)
    except Exception:
        pass  # there is nowhere to say so
    return 1


def show(error: BaseException) -> None:
    """The default hook looks for the program's lines in a file, and there is none."""
    hook = getattr(sys, "excepthook", DEFAULT_HOOK)
    try:
        (print_exception if hook is DEFAULT_HOOK else hook)(type(error), error, error.__traceback__)
    except Exception:
        DEFAULT_HOOK(type(error), error, error.__traceback__)


def handle_uncaught(error: BaseException, channel: Channel, library_folders: list[str]) -> int:
    """Returns the exit code."""
    channel.flush_streams()
    if isinstance(error, SystemExit):
        return exit_code_of(error)
    trim(error)
    try:
        show(error)
    except SystemExit as request:
        return exit_code_of(request)
    try:
        message = str(error)[:LONGEST_MESSAGE]
    except Exception:
        message = "<exception str() failed>"
    missing = error.name if isinstance(error, ModuleNotFoundError) and isinstance(error.name, str) else ""
    line = str(find_line(error, library_folders))
    channel.tell("raised", type(error).__name__, message, line, missing, "memory" * isinstance(error, MemoryError))
    return 130 if isinstance(error, KeyboardInterrupt) else 1
