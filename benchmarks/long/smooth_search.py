"""Plain recursion over the primes, summing a multiplicative function over the powerful numbers."""
import sys
from bisect import bisect_right
from math import isqrt

sys.setrecursionlimit(10000)

LIMIT = 10**14
MOD = 10**9 + 7


def primes_up_to(n):
    flags = bytearray([1]) * (n + 1)
    flags[0:2] = b"\x00\x00"
    for p in range(2, isqrt(n) + 1):
        if flags[p]:
            flags[p * p :: p] = bytes(len(range(p * p, n + 1, p)))
    return [p for p, flag in enumerate(flags) if flag]


PRIMES = primes_up_to(isqrt(LIMIT))
visited = 0


def triangle(n):
    return n * (n + 1) // 2 % MOD


def search(first, room, weight):
    global visited
    visited += 1
    total = weight * triangle(room)
    for index in range(first, len(PRIMES)):
        p = PRIMES[index]
        rest = room // (p * p)
        if rest == 0:
            break
        exponent = 2
        while rest:
            total += search(index + 1, rest, weight * (p - exponent) % MOD)
            rest //= p
            exponent += 1
    return total % MOD


print(search(0, LIMIT, 1), visited, bisect_right(PRIMES, 10**6))
