"""Waiting for descriptors. A file is always ready, so only the sockets of socket.socketpair() are waited for."""

from _fathom_channels import endpoints as _endpoints
from _fathom_channels import wait_until as _wait_until

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

error = OSError
PIPE_BUF = 4096


def _with_descriptors(files: "Iterable[Any]") -> "list[tuple[Any, int]]":
    pairs = []
    for file in files:
        if not isinstance(file, int) and not hasattr(file, "fileno"):
            raise TypeError("argument must be an int, or have a fileno() method.")
        pairs.append((file, file if isinstance(file, int) else file.fileno()))
    return pairs


# `selectors` keeps this in a class, where it must not bind, as a native function would not.
@staticmethod  # type: ignore[misc]
def select(
    rlist: "Iterable[Any]", wlist: "Iterable[Any]", xlist: "Iterable[Any]", timeout: float | None = None, /
) -> "tuple[list[Any], list[Any], list[Any]]":
    if timeout is not None and timeout < 0:
        raise ValueError("timeout must be non-negative")
    readers = _with_descriptors(rlist)
    writable = [file for file, _ in _with_descriptors(wlist)]

    def readable() -> "list[Any]":
        return [file for file, number in readers if number not in _endpoints or _endpoints[number].is_readable()]

    if not writable and timeout != 0:
        _wait_until(readable, timeout)
    return readable(), writable, []
