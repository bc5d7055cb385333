"""A child's standard streams, and the files that its program leaves open."""

import builtins
import io
import os
import sys
from gc import get_objects
from typing import Any

STREAM_FILES = {"/dev/stdin": 0, "/dev/stdout": 1, "/dev/stderr": 2}
BUFFERING_TYPES = frozenset((io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom))


def open_standard_stream(descriptor: int, is_unbuffered: bool = False) -> None:
    name = ("stdin", "stdout", "stderr")[descriptor]
    mode = "w" if descriptor else "r"
    binary: Any = open(descriptor, mode + "b", 0 if is_unbuffered and descriptor else -1, closefd=False)
    getattr(binary, "raw", binary).name = f"<{name}>"
    errors = "backslashreplace" if name == "stderr" else "surrogateescape"
    stream: Any = io.TextIOWrapper(
        binary,
        "utf-8",
        errors,
        "\n",
        line_buffering=name == "stderr" or binary.isatty(),
        write_through=is_unbuffered,
    )
    stream.mode = mode
    setattr(sys, name, stream)
    setattr(sys, f"__{name}__", stream)


def open_standard_streams() -> list[Any]:
    """The server's own were made for other files. Returns all that write, since a package may have kept an old one."""
    earlier = [sys.stdout, sys.stderr]
    is_unbuffered = getattr(sys.stdout, "write_through", False)  # by -u
    for descriptor in range(3):
        open_standard_stream(descriptor, is_unbuffered)
    return [sys.stdout, sys.stderr, *earlier]


def provide_stream_files() -> None:
    """They are links into /proc, which the jail does not have."""
    real_open = builtins.open

    def open_file(file: Any, *arguments: Any, **options: Any) -> Any:
        descriptor = STREAM_FILES.get(os.fspath(file)) if isinstance(file, (str, os.PathLike)) else None
        return real_open(file if descriptor is None else os.dup(descriptor), *arguments, **options)

    builtins.open = io.open = open_file


def flush_open_files() -> None:
    for file in [each for each in get_objects() if type(each) in BUFFERING_TYPES]:
        try:
            file.flush()
        except Exception:
            pass  # it is closed, or CPython would lose it too
