# expect: ok 40000000000
# at a million levels: ok 1000000000000
# A table that fills itself through __missing__.
import sys

sys.setrecursionlimit(10**7)
N = 200_000

class Squares(dict):
    def __missing__(self, n):
        value = self[n] = self[n - 1] + 2 * n - 1
        return value

print(Squares({0: 0})[N])
