# expect: ok 200000
# at a million levels: ok 1000000
# The recursive call is made by sorted() as its key function.
import sys

sys.setrecursionlimit(10**7)
N = 200_000

rank = {0: 0}

def rank_of(n):
    if n:
        best = sorted([n - 1, 0], key=rank_of)[-1]
        rank[n] = rank[best] + 1
    return rank[n]

print(rank_of(N))
