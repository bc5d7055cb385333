# expect: ok 200000
# at a million levels: ok 1000000
# copy.deepcopy of a nested list; no level may be shared with the original.
import copy
import sys

sys.setrecursionlimit(10**7)
N = 200_000

data = None
for _ in range(N):
    data = [data]
clone = copy.deepcopy(data)
fresh = 0
while clone is not None:
    fresh += clone is not data
    clone, data = clone[0], data[0]
print(fresh)
