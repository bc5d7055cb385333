"""Big integers and fractions: hashes just past a word, and numbers of many digits."""
import math
from fractions import Fraction


def is_probably_prime(n):
    odd, twos = n - 1, 0
    while odd % 2 == 0:
        odd, twos = odd // 2, twos + 1
    x = pow(2, odd, n)
    return x == 1 or any(pow(x, 1 << k, n) == n - 1 for k in range(twos))


def root(n):
    guess = 1 << (n.bit_length() + 1) // 2
    while (better := (guess + n // guess) // 2) < guess:
        guess = better
    return guess


digest = rolling = 14695981039346656037
for byte in bytes(range(256)) * 1200:
    digest = (digest ^ byte) * 1099511628211 & (1 << 64) - 1
    rolling = (rolling * 1_000_000_007 + byte) % (2**61 - 1)
print(digest, rolling, sum(is_probably_prime(10**30 + n) for n in range(1, 8000, 2)))
row = [1]
for _ in range(900):
    row = [a + b for a, b in zip([0] + row, row + [0])]
print(row[450] == math.comb(900, 450), sum(len(str(n)) + (int(str(n)) - n) for n in row), str(root(2 * 10**4000))[:20])
reachable, product = 1, 1
for n in range(1, 5000):
    reachable |= reachable << n % 23
    product *= n
print(reachable.bit_count(), product == math.factorial(4999), (product**8 // 7**9000).bit_length())
print(sum(Fraction(a, b) * Fraction(1, 3) + 1 > Fraction(b, a) for a in range(1, 150) for b in range(1, 150)))
