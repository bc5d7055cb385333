"""What the package raises. A program's failure is never among them: that is a Result."""


class Error(Exception):
    """Fathom was used wrongly, or cannot start."""


class UsageError(Error, ValueError):
    """An option or a value is wrong. Nothing has been run."""


class PoolClosed(Error, RuntimeError):
    """The pool has been closed."""


class SessionEnded(Error, RuntimeError):
    """The session can run no more. The message says why."""


class DumpError(Error, ValueError):
    """A session cannot be dumped, or a dump cannot be loaded. The message says why."""


class Stop(BaseException):
    """Raised or returned by a host function, it ends the run with this value. The program cannot catch it."""

    def __init__(self, value: object = None) -> None:
        super().__init__(value)
        self.value = value


class Pause(BaseException):
    """Raised or returned by a host function, it pauses the run until resume() gives the call its answer."""
