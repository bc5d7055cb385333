"""Miller-Rabin and Pollard's rho on numbers near 10**18, whose products do not fit in a word."""
from collections import Counter
from math import gcd

BASES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37)


def power(base, exponent, modulus):
    result = 1
    while exponent > 0:
        if exponent % 2 == 1:
            result = result * base % modulus
        base = base * base % modulus
        exponent //= 2
    return result


def is_prime(n):
    for p in BASES:
        if n % p == 0:
            return n == p
    d, s = n - 1, 0
    while d % 2 == 0:
        d //= 2
        s += 1
    for a in BASES:
        x = power(a, d, n)
        if x in (1, n - 1):
            continue
        for _ in range(s - 1):
            x = x * x % n
            if x == n - 1:
                break
        else:
            return False
    return True


def rho(n):
    if n % 2 == 0:
        return 2
    c = 1
    while True:
        def f(x):
            return (x * x + c) % n

        x = y = 2
        d = 1
        while d == 1:
            x = f(x)
            y = f(f(y))
            d = gcd(abs(x - y), n)
        if d != n:
            return d
        c += 1


def factor(n, found):
    if n == 1:
        return
    if is_prime(n):
        found[n] += 1
        return
    d = rho(n)
    factor(d, found)
    factor(n // d, found)


def main():
    divisors = largest = 0
    for n in range(10**18, 10**18 + 16000):
        found = Counter()
        factor(n, found)
        count = 1
        for exponent in found.values():
            count *= exponent + 1
        divisors += count
        largest += max(found)
    print(divisors, largest)


main()
