# The functions of math that round once or step through floats, and its errors, which name the domain.
import math
import math.integer


def attempt(action):
    try:
        return action()
    except Exception as error:
        return f"{type(error).__name__}: {error}"


print(math.sumprod([0.1] * 10, [1] * 10), math.sumprod([1, 2], [3, 4]), math.sumprod([1e100, 1.0, -1e100], [1, 1, 1]))
# expect: 1.0 11 1.0
print(attempt(lambda: math.sumprod([1], [1, 2])))  # expect: ValueError: Inputs are not the same length
print(math.fma(0.1, 10, -1))  # expect: 5.551115123125783e-17
print(attempt(lambda: math.fma(math.inf, 0, 1)))  # expect: ValueError: invalid operation in fma
print(math.nextafter(-5e-324, 1, steps=1), math.nextafter(-5e-324, 1, steps=3), math.nextafter(0, 1, steps=2**64))
# expect: -0.0 1e-323 1.0
print(math.fmax(math.nan, 1), math.issubnormal(1e-310), math.isnormal(0), math.signbit(-0.0))
# expect: 1.0 True False True
print(attempt(lambda: math.sqrt(-1)))  # expect: ValueError: expected a nonnegative input, got -1.0
print(attempt(lambda: math.log(0)))  # expect: ValueError: expected a positive input
print(attempt(lambda: math.gamma(-1)))  # expect: ValueError: expected a noninteger or positive integer, got -1.0
print(math.integer.gcd is math.gcd, math.gcd.__module__)  # expect: True math.integer
