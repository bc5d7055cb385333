# expect: ok 600000
# at a million levels: ok 3000000
# A callable instance that calls itself.
import sys

sys.setrecursionlimit(10**7)
N = 200_000

class Stepper:
    def __init__(self, step):
        self.step = step

    def __call__(self, n):
        return 0 if n == 0 else self.step + self(n - 1)

print(Stepper(3)(N))
