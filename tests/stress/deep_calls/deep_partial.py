# expect: ok 1000000
# at a million levels: ok 5000000
# Every call goes through a functools.partial object.
import sys
from functools import partial

sys.setrecursionlimit(10**7)
N = 200_000

def climb(step, n):
    return 0 if n == 0 else step + by_five(n - 1)

by_five = partial(climb, 5)
print(by_five(N))
