"""Reports an exception that nothing has caught, as CPython would, and without the server's frames."""

import sys
from traceback import print_exception
from types import CodeType, TracebackType

from .channel import Channel

LONGEST_MESSAGE = 64 << 10
LONGEST_REPORT = 1 << 20
DEFAULT_HOOK = sys.excepthook


def is_of_program(code: CodeType, library_folders: list[str]) -> bool:
    libraries = ("<fathom>/", "<frozen ", "<prelude>", *(folder + "/" for folder in library_folders))
    # A compiled extension names its source by a relative path.
    return not code.co_filename.startswith(libraries) and not code.co_filename.endswith((".pyx", ".pxi", ".pxd"))


def list_entries(error: BaseException) -> list[TracebackType]:
    entries = []
    entry = error.__traceback__
    while entry is not None:
        entries.append(entry)
        entry = entry.tb_next
    return entries


def trim(error: BaseException) -> None:
    rest = None
    for entry in reversed(list_entries(error)):
        if not entry.tb_frame.f_code.co_filename.startswith("<fathom>/"):
            entry.tb_next, rest = rest, entry
    error.__traceback__ = rest


def find_site(error: BaseException, library_folders: list[str]) -> TracebackType | None:
    """The innermost that is the program's own."""
    entries = reversed(list_entries(error))
    return next((entry for entry in entries if is_of_program(entry.tb_frame.f_code, library_folders)), None)


def describe_site(code: CodeType, line: int) -> str:
    return f" at line {line} of {code.co_filename}, in {code.co_name}"


def find_line(error: BaseException, library_folders: list[str]) -> int:
    site = find_site(error, library_folders)
    if site is not None and site.tb_lineno:
        return site.tb_lineno
    return error.lineno if isinstance(error, SyntaxError) and type(error.lineno) is int else 0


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
