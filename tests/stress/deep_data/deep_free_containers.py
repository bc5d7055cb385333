# expect: ok freed 200000
# at a million levels: ok freed 1000000
# Freeing a chain in which lists, tuples and dicts take turns.
import gc
import sys

sys.setrecursionlimit(10**7)
N = 200_000

data = None
built = 0
for i in range(N):
    if i % 3 == 0:
        data = [data]
    elif i % 3 == 1:
        data = (data,)
    else:
        data = {"next": data}
    built += 1
gc.collect()
data = None
gc.collect()
print("freed", built)
