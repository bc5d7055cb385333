# expect: ok 200001 True
# at a million levels: ok 1000001 True
# An exception runs a finally block in every frame, innermost first.
import sys

sys.setrecursionlimit(10**7)
N = 200_000

order = []

def dive(n):
    try:
        if n == 0:
            raise ValueError("bottom")
        dive(n - 1)
    finally:
        order.append(n)

try:
    dive(N)
except ValueError:
    print(len(order), order == list(range(N + 1)))
