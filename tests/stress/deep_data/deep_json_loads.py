# expect: ok 200000 42
# at a million levels: ok 1000000 42
# json.loads of nested arrays.
import json
import sys

sys.setrecursionlimit(10**7)
N = 200_000

data = json.loads("[" * N + "42" + "]" * N)
depth = 0
while isinstance(data, list):
    data = data[0]
    depth += 1
print(depth, data)
