"""Integer loops: a sieve, factors, digits, bits and modular arithmetic."""
import math

MODULUS = 1_000_003


def smallest_factors(limit):
    factors = list(range(limit + 1))
    for p in range(2, math.isqrt(limit) + 1):
        if factors[p] == p:
            for multiple in range(p * p, limit + 1, p):
                if factors[multiple] == multiple:
                    factors[multiple] = p
    return factors


def totient(n, factors):
    result = n
    while n > 1:
        p = factors[n]
        result -= result // p
        while n % p == 0:
            n //= p
    return result


def hailstone(n):
    steps = 0
    while n != 1:
        n = 3 * n + 1 if n & 1 else n >> 1
        steps += 1
    return steps


def reverse_digits(n):
    result = 0
    while n:
        n, digit = divmod(n, 10)
        result = result * 10 + digit
    return result


def scramble(x):
    x ^= x << 13 & 0xFFFFFFFF
    x ^= x >> 17
    return (x ^ x << 5) & 0xFFFFFFFF


factors = smallest_factors(300000)
print(sum(totient(n, factors) for n in range(1, 150000)), max(range(1, 25000), key=hailstone))
print(sum(1 for n in range(100000) if abs(n - reverse_digits(n)) % 7 == 0 and not n % 3))
state, bits, total = 1, 0, 0
for n in range(1, 150000):
    state = scramble(state)
    bits += state.bit_count() - (~state | n).bit_length()
    total = (total + math.gcd(n, 360) * pow(n, 5, MODULUS) + n**2 - min(n, -bits)) % MODULUS
print(bits, total, sum(bin(n).count("1") + sum(map(int, str(n))) for n in range(40000)))
