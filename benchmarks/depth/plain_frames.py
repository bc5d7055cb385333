"""Plain calls, as deep as the argument says."""
import sys

DEPTH = int(sys.argv[1])
sys.setrecursionlimit(DEPTH + 100)


def count(n):
    return 0 if n == 0 else count(n - 1) + 1


print(count(DEPTH))
