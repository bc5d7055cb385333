"""A queue whose put() takes no lock, so that a finalizer may call it in the middle of another of its operations."""

import _thread
import time
from _collections import deque  # type: ignore[import-not-found]


class Empty(Exception):
    """There was no item to get in the time allowed."""


class SimpleQueue:
    def __init__(self) -> None:
        self._items = deque()
        # Getters wait for this lock, which is released whenever there may be an item.
        self._signal = _thread.allocate_lock()

    def _wake_getter(self) -> None:
        # It may have been released already, even since the test.
        try:
            if self._signal.locked():
                self._signal.release()
        except RuntimeError:
            pass

    def put(self, item: object, block: bool = True, timeout: float | None = None) -> None:
        self._items.append(item)
        self._wake_getter()

    def get(self, block: bool = True, timeout: float | None = None) -> object:
        if not block:
            timeout = 0
        if timeout is not None and timeout < 0:
            raise ValueError("'timeout' must be a non-negative number")
        deadline = time.monotonic() + (timeout or 0)
        while True:
            try:
                item = self._items.popleft()
            except IndexError:
                pass
            else:
                if self._items:
                    self._wake_getter()
                return item
            if not self._signal.acquire(timeout=-1 if timeout is None else max(deadline - time.monotonic(), 0)):
                raise Empty

    def put_nowait(self, item: object) -> None:
        self.put(item)

    def get_nowait(self) -> object:
        return self.get(block=False)

    def empty(self) -> bool:
        return not self._items

    def qsize(self) -> int:
        return len(self._items)

    __class_getitem__ = classmethod(type(list[int]))  # type: ignore[var-annotated]
