# expect: ok bottom 200000
# at a million levels: ok bottom 1000000
# An exception passes a handler of another type in every frame.
import sys

sys.setrecursionlimit(10**7)
N = 200_000

def dive(n):
    try:
        if n == N:
            raise ValueError(f"bottom {n}")
        return dive(n + 1)
    except KeyError:
        return "wrong handler"

try:
    print(dive(0))
except ValueError as error:
    print(error)
