# expect: ok 216653165
# at a million levels: ok 918091266
# Memoised Fibonacci numbers modulo a prime, from a cold cache.
import sys
from functools import lru_cache

sys.setrecursionlimit(10**7)
N = 200_000

@lru_cache(maxsize=None)
def fib(n):
    return n if n < 2 else (fib(n - 1) + fib(n - 2)) % 1_000_000_007

print(fib(N))
