# expect: ok 200007
# at a million levels: ok 1000007
# Addition defined by moving one unit at a time through __add__.
import sys

sys.setrecursionlimit(10**7)
N = 200_000

class Count:
    def __init__(self, value):
        self.value = value

    def __add__(self, units):
        if units == 0:
            return self.value
        return Count(self.value + 1) + (units - 1)

print(Count(7) + N)
