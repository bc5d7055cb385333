"""One exception through a handler that does not match it in every frame."""
import sys

DEPTH = int(sys.argv[1])
sys.setrecursionlimit(DEPTH + 100)


def descend(n):
    try:
        if n == 0:
            raise RuntimeError("bottom")
        return descend(n - 1)
    except TypeError:
        return 0


try:
    descend(DEPTH)
except RuntimeError as error:
    print(error)
