"""The native half of `signal`. No signal reaches a program from outside, so only raise_signal() calls a handler."""

import sys

from _fathom_refusal import refuse, refusing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import NoReturn

    Handler = Callable[[int, object], object] | int

# Linux's signals, from number 1.
_NAMES = (
    "HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM STKFLT "
    "CHLD CONT STOP TSTP TTIN TTOU URG XCPU XFSZ VTALRM PROF WINCH IO PWR SYS"
)
_NUMBERS = {f"SIG{name}": number for number, name in enumerate(_NAMES.split(), 1)}
globals().update(_NUMBERS)
SIGRTMIN, SIGRTMAX, NSIG = 34, 64, 65
SIG_DFL, SIG_IGN = 0, 1
ITIMER_REAL, ITIMER_VIRTUAL, ITIMER_PROF = 0, 1, 2


class ItimerError(OSError):
    pass


def default_int_handler(signalnum: int, frame: object, /) -> "NoReturn":
    raise KeyboardInterrupt


_handlers: "dict[int, Handler]" = {_NUMBERS["SIGINT"]: default_int_handler}


def getsignal(signalnum: int, /) -> "Handler":
    if not 0 < signalnum < NSIG:
        raise ValueError("signal number out of range")
    return _handlers.get(signalnum, SIG_DFL)


def signal(signalnum: int, handler: "Handler", /) -> "Handler":
    previous = getsignal(signalnum)
    if not callable(handler) and handler not in (SIG_DFL, SIG_IGN):
        raise TypeError("signal handler must be signal.SIG_IGN, signal.SIG_DFL, or a callable object")
    if signalnum in (_NUMBERS["SIGKILL"], _NUMBERS["SIGSTOP"]):
        raise OSError(22, "Invalid argument")
    _handlers[signalnum] = handler
    return previous


def raise_signal(signalnum: int, /) -> None:
    handler = getsignal(signalnum)
    if callable(handler):
        handler(int(signalnum), sys._getframe(1))
    elif handler == SIG_DFL:
        refuse("send a signal that it does not handle", is_on_cpython=True)


def valid_signals() -> set[int]:
    return {*_NUMBERS.values(), *range(SIGRTMIN, SIGRTMAX + 1)}


def setitimer(which: int, seconds: float, interval: float = 0.0, /) -> tuple[float, float]:
    if seconds:
        refuse("set an alarm; the option --time-limit bounds a run", is_on_cpython=True)
    return getitimer(which)


def getitimer(which: int, /) -> tuple[float, float]:
    return (0.0, 0.0)


def alarm(seconds: int, /) -> int:
    return int(setitimer(ITIMER_REAL, seconds)[0])


def set_wakeup_fd(fd: int, /, *, warn_on_full_buffer: bool = True) -> int:
    """Do nothing: there is never a signal to wake up for."""
    return -1


def siginterrupt(signalnum: int, flag: bool, /) -> None:
    getsignal(signalnum)


pause = refusing("wait for a signal", is_on_cpython=True)
