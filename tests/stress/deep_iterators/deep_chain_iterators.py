# expect: ok a b c
# at a million levels: ok a b c
# Three items pulled through a tower of itertools.chain objects.
import sys
from itertools import chain

sys.setrecursionlimit(10**7)
N = 200_000

stream = iter("abc")
for _ in range(N):
    stream = chain(stream, ())
print(*stream)
