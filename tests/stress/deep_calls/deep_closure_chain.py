# expect: ok 200001
# at a million levels: ok 1000001
# A function composed of many closures is called and then freed.
import sys

sys.setrecursionlimit(10**7)
N = 200_000

def then_add_one(func):
    return lambda x: func(x) + 1

pipeline = lambda x: x
for _ in range(N):
    pipeline = then_add_one(pipeline)
result = pipeline(1)
pipeline = None
print(result)
