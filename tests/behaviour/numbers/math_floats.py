# The functions of floats in math, and their errors.
import math


def show_error(function, *arguments):
    try:
        function(*arguments)
    except (ArithmeticError, TypeError, ValueError) as error:
        print(type(error).__name__, error)


print(math.fsum([1e100, 1.0, -1e100, 1e-100]), math.fsum([0.1] * 10), math.fsum([1e16, 1.0, 1e-16]))
# expect: 1.0 1.0 1.0000000000000002e+16
print(math.hypot(3, 4, 12), math.hypot(1e308, 1e308), math.dist((0, 0), [1, 1]), math.prod([2, 2.5], start=2))
# expect: 13.0 1.4142135623730951e+308 1.4142135623730951 10.0
print(math.gamma(6), math.gamma(0.5), math.gamma(-1.5), math.lgamma(100), math.log(10**400, 7), math.log2(2**2000))
# expect: 120.0 1.7724538509055159 2.3632718012073544 359.1342053695754 473.31786498197533 2000.0
print(math.floor(-0.5), math.ceil(1e20), math.frexp(8), math.modf(-1.5), math.ulp(1), math.isclose(1, 1 + 1e-10))
# expect: -1 100000000000000000000 (0.5, 4) (-0.5, -1.0) 2.220446049250313e-16 True
show_error(math.sqrt, -1)  # expect: ValueError expected a nonnegative input, got -1.0
show_error(math.log, 0)  # expect: ValueError expected a positive input
show_error(math.exp, 1000)  # expect: OverflowError math range error
show_error(math.sin, "1")  # expect: TypeError must be real number, not str
show_error(math.fsum, [math.inf, -math.inf])  # expect: ValueError -inf + inf in fsum
