# expect: ok False True
# at a million levels: ok False True
# < on nested lists, decided at the very bottom.
# The lengths differ at every level, so the == that comes before each < is immediate.
import sys

sys.setrecursionlimit(10**7)
N = 200_000

a, b = [2], [1, 0]
for _ in range(N):
    a, b = [a], [b, 0]
print(a < b, b < a)
