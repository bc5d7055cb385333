"""Gives a program the whole of its recursion limit, although the server's frames lie beneath it."""

import sys
from operator import index
from sys import getrecursionlimit, setrecursionlimit

LARGEST_LIMIT = 2**31 - 1
# A test runs beneath some frames of _fathom_trial too.
LEVELS_FOR_A_PLAN = 12
LEVELS_FOR_A_REPORT = 1000


def measure_depth() -> int:
    """As the limit counts it, which differs between versions. It refuses to be set below that."""
    limit = getrecursionlimit()
    depth = 1
    while True:
        try:
            setrecursionlimit(depth + 1)
        except RecursionError:
            depth += 1
        else:
            setrecursionlimit(limit)
            return depth


def discount_own_levels(has_plan: bool) -> None:
    """For code that the caller gives to exec(). The two frames that measure are not beneath that."""
    own_levels = measure_depth() - 2 + (LEVELS_FOR_A_PLAN if has_plan else 0)

    def get_limit() -> int:
        return getrecursionlimit() - own_levels

    def set_limit(limit: int, /) -> None:
        is_usual = 0 < index(limit) <= LARGEST_LIMIT
        setrecursionlimit(min(index(limit) + own_levels, LARGEST_LIMIT) if is_usual else limit)

    vars(sys).update(getrecursionlimit=get_limit, setrecursionlimit=set_limit)


def make_room_for_report() -> None:
    setrecursionlimit(max(getrecursionlimit(), LEVELS_FOR_A_REPORT))
