# The functions of ints in math.
import math


def show_error(function, *arguments):
    try:
        function(*arguments)
    except (ArithmeticError, TypeError, ValueError) as error:
        print(type(error).__name__, error)


print(math.factorial(20), math.factorial(25), math.comb(70, 35), math.comb(10**20, 2), math.comb(3, 5), math.perm(9, 3))
# expect: 2432902008176640000 15511210043330985984000000 112186277816662845432 4999999999999999999950000000000000000000 0 504
print(math.gcd(), math.gcd(-12, 18), math.gcd(6**50, 10**50), math.lcm(4, -6, 10), math.lcm(0, 3))
# expect: 0 6 1125899906842624 60 0
print(math.isqrt((2**31 - 1) ** 2 - 1), math.isqrt(10**40 - 1))  # expect: 2147483646 99999999999999999999
show_error(math.factorial, -1)  # expect: ValueError factorial() not defined for negative values
show_error(math.factorial, 2.0)  # expect: TypeError 'float' object cannot be interpreted as an integer
show_error(math.comb, 1, -1)  # expect: ValueError k must be a non-negative integer
show_error(math.isqrt, -1)  # expect: ValueError isqrt() argument must be nonnegative
