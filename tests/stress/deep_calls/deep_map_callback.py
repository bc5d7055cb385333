# expect: ok 400000
# at a million levels: ok 2000000
# The recursive call is made by map() while list() drains it.
import sys

sys.setrecursionlimit(10**7)
N = 200_000

def weight(n):
    if n == 0:
        return 0
    return list(map(weight, [n - 1]))[0] + 2

print(weight(N))
