"""Limits on resources. Programs raise the stack's limit in order to recurse, which in Fathom needs no asking.

A limit that is set here is reported back, and has no effect: a run's real limits belong to whoever started it.
"""

import posix as _posix
import time as _time
from collections import namedtuple as _namedtuple

error = OSError
RLIM_INFINITY = RLIM_SAVED_CUR = RLIM_SAVED_MAX = 2**64 - 1
RLIMIT_CPU, RLIMIT_FSIZE, RLIMIT_DATA, RLIMIT_STACK, RLIMIT_CORE = range(5)
RLIMIT_RSS, RLIMIT_NPROC, RLIMIT_NOFILE, RLIMIT_MEMLOCK, RLIMIT_AS = range(5, 10)
RLIMIT_SIGPENDING, RLIMIT_MSGQUEUE, RLIMIT_NICE, RLIMIT_RTPRIO, RLIMIT_RTTIME = range(11, 16)
RLIMIT_OFILE = RLIMIT_NOFILE
RUSAGE_CHILDREN, RUSAGE_SELF, RUSAGE_THREAD = -1, 0, 1

_limits = dict.fromkeys(range(16), (RLIM_INFINITY, RLIM_INFINITY))
# Linux's default. Programs take an unlimited stack to mean that endless native recursion would never raise.
_limits[RLIMIT_STACK] = (8 << 20, RLIM_INFINITY)

struct_rusage = _namedtuple(  # noqa: PYI024
    "struct_rusage",
    "ru_utime ru_stime ru_maxrss ru_ixrss ru_idrss ru_isrss ru_minflt ru_majflt ru_nswap ru_inblock ru_oublock "
    "ru_msgsnd ru_msgrcv ru_nsignals ru_nvcsw ru_nivcsw",
    defaults=(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0),
)


def getrlimit(resource: int, /) -> tuple[int, int]:
    if resource not in _limits:
        raise ValueError("invalid resource specified")
    return _limits[resource]


def setrlimit(resource: int, limits: tuple[int, int], /) -> None:
    getrlimit(resource)
    if len(limits := tuple(limits)) != 2:  # type: ignore[assignment]
        raise ValueError("expected a tuple of 2 integers")
    _limits[resource] = limits


def prlimit(pid: int, resource: int, limits: tuple[int, int] | None = None, /) -> tuple[int, int]:
    _posix.getpgid(pid)  # which refuses any other process
    previous = getrlimit(resource)
    if limits is not None:
        setrlimit(resource, limits)
    return previous


def getrusage(who: int, /) -> struct_rusage:
    """Report the processor time. The other counts are zero."""
    return struct_rusage(0.0 if who == RUSAGE_CHILDREN else _time.process_time(), 0.0)


def getpagesize() -> int:
    return 4096
