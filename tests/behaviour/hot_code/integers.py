# Loops that get hot, and then overflow, turn negative or change their divisor.
def grow(turns):
    total = 1
    for turn in range(turns):
        total = total + total if turn > turns - 70 else total ^ (turn & 1) ^ (turn & 1)
    return total


print(grow(200_000) == 2**69)  # expect: True


def divide(numbers, divisors):
    check = 0
    for number, divisor in zip(numbers, divisors, strict=False):
        quotient, remainder = divmod(number, divisor)
        assert quotient * divisor + remainder == number
        check += number // divisor + number % divisor + number // 7 + number % 1000003 + number % 16 + (number >> 3)
    return check


edges = [2**62 - 1, -(2**62), -1, 0, 2**62, -(2**62) - 1]
numbers = [*range(100_000), *range(-5000, 0), *edges, *edges]
print(divide(numbers, [10] * 102_000 + [3] * 3000 + [2**61] * 6 + [-7] * 6))  # expect: 6917529039469273953


def multiply(modulus):
    value = 3
    for turn in range(100_000):
        factor = value if turn % 3 else -value
        value = (value * factor + turn - 50_000) % modulus
    return value


print(multiply(2**61 - 1), multiply(10**18 + 9), multiply(97), multiply(2**64 + 13))
# expect: 1072805895157073242 53516102915767548 66 18193560947678860805


def count(items):
    total = 0
    for item in items:
        total += (item == 1) + (item > 0) + abs(-item) + (1 << item % 70).bit_length()
    return total


print(count([*range(100_000), True, False, -(2**62)]))  # expect: 4611686023430987377
