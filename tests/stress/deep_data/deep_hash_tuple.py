# expect: ok True
# at a million levels: ok True
# hash() of two equal nested tuples built separately.
import sys

sys.setrecursionlimit(10**7)
N = 200_000

def nest():
    data = ()
    for i in range(N):
        data = (i, data)
    return data

print(hash(nest()) == hash(nest()))
