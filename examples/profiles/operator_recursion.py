"""An operator is called from native code. CPython 3.11 still overflows its stack, and 3.12 stops at a second limit."""

import sys


class Countdown:
    def __sub__(self, steps: int) -> int:
        return self - (steps - 1) if steps else 0


sys.setrecursionlimit(1_000_000)
print(Countdown() - 50_000)
