# A long number is divided by a short one in four stretches at once, whose remainders must meet.
import random

random.seed(5)
divisors = [1, 2, 3, 10, 10**9 + 7, 3 << 40, 2**63, 2**63 + 1, 2**64 - 2, 2**64 - 1]
for words in (63, 64, 65, 66, 67, 200):
    top = 1 << 64 * words
    for number in (top - 1, top >> 1, (top >> 64) + 1, random.randrange(top), -random.randrange(top)):
        for divisor in divisors + [-random.getrandbits(random.randrange(8, 65)) - 1]:
            quotient, remainder = divmod(number, divisor)
            assert quotient * divisor + remainder == number and 0 <= remainder / divisor <= 1
            assert remainder == number % divisor and (number - remainder) // divisor == quotient
print(10**2000 // 7 % 10**12)


# True division by a power of two rounds once too, however wide the dividend.
for number in (2**53 + 1, 2**53 + 3, 2**62 - 1, -(2**62), 2**60 + 2**7, 2**60 + 2**7 + 1, 3, 0):
    for divisor in (1, 2, -4, 2**61, -(2**62)):
        assert repr(number / divisor) == repr((number << 70) / (divisor << 70))

# expect: 285714285714
