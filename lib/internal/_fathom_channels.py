"""Pairs of connected endpoints in memory. They are the only sockets, and what asyncio wakes its event loop with."""

import _thread
import itertools
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

# Far above the descriptors of files.
_descriptors = itertools.count(1 << 20)
_sleepers: "list[_thread.LockType]" = []
endpoints: "dict[int, Endpoint]" = {}


class Endpoint:
    peer: "Endpoint"

    def __init__(self) -> None:
        self.descriptor = next(_descriptors)
        self.received = bytearray()
        self.is_sending = True
        endpoints[self.descriptor] = self

    def is_readable(self) -> bool:
        return bool(self.received) or not self.peer.is_sending

    def send(self, data: bytes) -> None:
        self.peer.received += data
        _wake_sleepers()

    def stop_sending(self) -> None:
        self.is_sending = False
        _wake_sleepers()

    def close(self) -> None:
        del endpoints[self.descriptor]
        self.stop_sending()


def connect_pair() -> tuple[int, int]:
    first, second = Endpoint(), Endpoint()
    first.peer, second.peer = second, first
    return first.descriptor, second.descriptor


def _wake_sleepers() -> None:
    for sleeper in _sleepers.copy():
        # Another thread may have woken it first.
        try:
            sleeper.release()
        except RuntimeError:
            pass


def wait_until(is_ready: "Callable[[], object]", timeout: float | None) -> None:
    """Block until the condition holds, or the time is up. It is tested again whenever an endpoint changes."""
    deadline = time.monotonic() + (timeout or 0)
    sleeper = _thread.allocate_lock()
    sleeper.acquire()
    _sleepers.append(sleeper)
    try:
        while not is_ready():
            if not sleeper.acquire(timeout=-1 if timeout is None else max(deadline - time.monotonic(), 0)):
                return
    finally:
        _sleepers.remove(sleeper)
