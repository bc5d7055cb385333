"""Integer loops: divisor sums, continued fractions, calendars, bits and modular arithmetic."""
import math

MODULUS = 1_000_003


def divisor_sums(limit):
    sums = [1] * (limit + 1)
    for divisor in range(2, limit // 2 + 1):
        for multiple in range(divisor + divisor, limit + 1, divisor):
            sums[multiple] += divisor
    return sums


def period_of_root(n):
    root = math.isqrt(n)
    offset, scale, term, length = 0, 1, root, 0
    while root * root != n and term != 2 * root:
        offset = scale * term - offset
        scale = (n - offset * offset) // scale
        term = (root + offset) // scale
        length += 1
    return length


def jacobi(top, bottom):
    sign = 1
    while top:
        while not top & 1:
            top >>= 1
            if bottom % 8 in (3, 5):
                sign = -sign
        if top % 4 == 3 and bottom % 4 == 3:
            sign = -sign
        top, bottom = bottom % top, top
    return sign if bottom == 1 else 0


def check_digit(number):
    total, doubles = 0, True
    while number > 0:
        number, digit = divmod(number, 10)
        total += (digit * 2 - 9 if digit > 4 else digit * 2) if doubles else digit
        doubles = not doubles
    return -total % 10


def next_with_same_bits(mask):
    lowest = mask & -mask
    raised = mask + lowest
    return raised | ((mask ^ raised) >> 2) // lowest


sums = divisor_sums(100000)
print(sum(n for n in range(2, 100000) if n < sums[n] <= 100000 and sums[sums[n]] == n), max(range(2, 20000), key=period_of_root))
print(sum(jacobi(n, 99991) for n in range(60000)), sum(1 for n in range(80000) if abs(check_digit(n) - 5) < 2 and not n % 3))
mask, bits, total = 0b111111, 0, 0
for n in range(1, 150000):
    mask = next_with_same_bits(mask)
    bits += mask.bit_count() - (~mask | n << 1).bit_length()
    total = (total + math.gcd(n, 360) * pow(n, 5, MODULUS) + n**2 - min(n, -bits)) % MODULUS
print(bits, total, sum(bin(n).count("1") + sum(map(int, str(n))) for n in range(40000)))
