# expect: ok 200000 200001
# at a million levels: ok 1000000 1000001
# __enter__ opens the next context manager.
import sys

sys.setrecursionlimit(10**7)
N = 200_000

class Scope:
    closed = 0

    def __init__(self, n):
        self.n = n

    def __enter__(self):
        if self.n == 0:
            return 0
        with Scope(self.n - 1) as below:
            return below + 1

    def __exit__(self, *exc):
        Scope.closed += 1

with Scope(N) as depth:
    pass
print(depth, Scope.closed)
