"""An ordinary program: count the ways to place N queens.

scripts/run examples/queens.py 10
"""

import sys


def count(size: int, columns: int = 0, left: int = 0, right: int = 0) -> int:
    board = (1 << size) - 1
    if columns == board:
        return 1
    total = 0
    free = board & ~(columns | left | right)
    while free:
        square = free & -free
        free -= square
        total += count(size, columns | square, (left | square) << 1, (right | square) >> 1)
    return total


size = int(sys.argv[1]) if len(sys.argv) > 1 else 8
print(f"{size} queens can be placed in {count(size)} ways")
