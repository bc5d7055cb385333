# expect: ok True False
# at a million levels: ok True False
# == on nested lists that can differ only at the very bottom.
import sys

sys.setrecursionlimit(10**7)
N = 200_000

def nest(leaf):
    data = [leaf]
    for _ in range(N):
        data = [data]
    return data

a, b, c = nest(1), nest(1), nest(2)
print(a == b, a == c)
