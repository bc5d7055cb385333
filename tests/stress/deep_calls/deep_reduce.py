# expect: ok 20000100000
# at a million levels: ok 500000500000
# A nested list summed by functools.reduce at every level.
import sys
from functools import reduce

sys.setrecursionlimit(10**7)
N = 200_000

def fold(total, item):
    if isinstance(item, list):
        return reduce(fold, item, total)
    return total + item

data = []
for i in range(1, N + 1):
    data = [i, data]
print(fold(0, data))
