"""The native half of `multiprocessing`. There is only one process, so its semaphores serve threads."""

import _thread

from _fathom_refusal import refusing as _refusing

_RECURSIVE_MUTEX = 0

flags: dict[str, int] = {}
sem_unlink = _refusing("share a semaphore with another process")


class SemLock:
    SEM_VALUE_MAX = 2**31 - 1
    _rebuild = staticmethod(sem_unlink)

    def __init__(self, kind: int, value: int, maxvalue: int, name: str, unlink: bool) -> None:
        if value < 0:
            raise OSError(22, "Invalid argument")
        self.kind, self.maxvalue, self.handle = kind, maxvalue, id(self)
        # With a name, the library would start a process to look after it.
        self.name = None
        self._levels = 0
        self._owner = 0
        # It is held while the value is zero. A lock is nothing more, so it lapses like any other after a stop.
        self._gate = _thread.allocate_lock()
        self._is_lock = value == maxvalue == 1
        self._value = value
        self._guard = _thread.allocate_lock()
        if value == 0:
            self._gate.acquire()

    def _is_mine(self) -> bool:
        return self._count() > 0 and self._owner == _thread.get_ident()

    def _count(self) -> int:
        if self._is_lock and not self._gate.locked():
            self._levels = 0
        return self._levels

    def _get_value(self) -> int:
        return int(not self._gate.locked()) if self._is_lock else self._value

    def _is_zero(self) -> bool:
        return self._get_value() == 0

    def _after_fork(self) -> None:
        self._levels = 0

    def acquire(self, block: bool = True, timeout: float | None = None) -> bool:
        if self.kind == _RECURSIVE_MUTEX and self._is_mine():
            self._levels += 1
            return True
        if not self._gate.acquire(timeout=0 if not block else -1 if timeout is None else max(timeout, 0)):
            return False
        if self._is_lock:
            self._levels, self._owner = 1, _thread.get_ident()
            return True
        with self._guard:
            self._levels, self._owner = self._levels + 1, _thread.get_ident()
            self._value -= 1
            if self._value > 0:
                self._gate.release()
        return True

    def release(self) -> None:
        if self.kind == _RECURSIVE_MUTEX:
            if not self._is_mine():
                raise AssertionError("attempt to release recursive lock not owned by thread")
            if self._levels > 1:
                self._levels -= 1
                return
        with self._guard:
            if self._get_value() >= self.maxvalue:
                raise ValueError("semaphore or lock released too many times")
            self._levels -= 1
            if not self._is_lock:
                self._value += 1
            if self._is_lock or self._value == 1:
                self._gate.release()

    def __enter__(self) -> bool:
        return self.acquire()

    def __exit__(self, *exception: object) -> None:
        self.release()
