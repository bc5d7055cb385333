# expect: ok [200000, 200001, 200002]
# at a million levels: ok [1000000, 1000001, 1000002]
# Three items pulled through a tower of map objects.
import sys

sys.setrecursionlimit(10**7)
N = 200_000

def bump(x):
    return x + 1

stream = iter([0, 1, 2])
for _ in range(N):
    stream = map(bump, stream)
print(list(stream))
