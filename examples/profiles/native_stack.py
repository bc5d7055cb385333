"""With the limit out of the way, plain calls overflow the native stack up to CPython 3.10, and take none after it."""

import sys


def length(chain: int) -> int:
    return 1 + length(chain - 1) if chain else 0


sys.setrecursionlimit(1_000_000)
print(length(100_000))
