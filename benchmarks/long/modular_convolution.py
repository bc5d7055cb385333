"""A power of a polynomial by the number-theoretic transform, with type hints and small helpers."""
from typing import List

MOD = 998_244_353
ROOT = 3


def reorder(values: List[int]) -> None:
    n = len(values)
    j = 0
    for i in range(1, n):
        bit = n >> 1
        while j & bit:
            j ^= bit
            bit >>= 1
        j |= bit
        if i < j:
            values[i], values[j] = values[j], values[i]


def transform(values: List[int], invert: bool) -> None:
    reorder(values)
    n = len(values)
    length = 2
    while length <= n:
        step = pow(ROOT, (MOD - 1) // length, MOD)
        if invert:
            step = pow(step, MOD - 2, MOD)
        half = length // 2
        for start in range(0, n, length):
            w = 1
            for k in range(start, start + half):
                u = values[k]
                v = values[k + half] * w % MOD
                values[k] = (u + v) % MOD
                values[k + half] = (u - v) % MOD
                w = w * step % MOD
        length <<= 1
    if invert:
        inverse = pow(n, MOD - 2, MOD)
        for i in range(n):
            values[i] = values[i] * inverse % MOD


def multiply(a: List[int], b: List[int], keep: int) -> List[int]:
    size = 1 << (len(a) + len(b) - 2).bit_length()
    a = a + [0] * (size - len(a))
    b = b + [0] * (size - len(b))
    transform(a, False)
    transform(b, False)
    product = [x * y % MOD for x, y in zip(a, b)]
    transform(product, True)
    return product[:keep]


def solve(terms: int, exponent: int) -> int:
    base = [(i * i + 1) % MOD for i in range(terms)]
    result = [1]
    while exponent:
        if exponent & 1:
            result = multiply(result, base, terms)
        base = multiply(base, base, terms)
        exponent >>= 1
    return result[-1]


print(solve(30_000, 100_000))
