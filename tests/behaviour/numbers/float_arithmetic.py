# Floor division, powers and rounding of floats.
import operator


def show_error(function, *arguments):
    try:
        function(*arguments)
    except (ArithmeticError, TypeError, ValueError) as error:
        print(type(error).__name__, error)


print(divmod(-7.5, 2), divmod(1, 0.1), -1 % float("inf"), 6.0 % -3, (-8) ** 0.5)
# expect: (-4.0, 0.5) (9.0, 0.09999999999999995) inf -0.0 (1.7319121124709868e-16+2.8284271247461903j)
print(round(2.5), round(2.675, 2), round(0.125, 2), round(-0.001, 1), round(250.0, -2), round(250.5, -2))
# expect: 2 2.67 0.12 -0.0 200.0 300.0
show_error(operator.mod, 1.0, 0)  # expect: ZeroDivisionError division by zero
show_error(pow, 10.0, 400)  # expect: OverflowError (34, 'Numerical result out of range')
show_error(round, 1.7e308, -308)  # expect: OverflowError rounded value too large to represent
show_error(round, float("nan"))  # expect: ValueError cannot convert float NaN to integer
# The squares of these lie almost halfway between two floats.
assert all(x**2 == pow(x, 2) for x in (23.982083567872216, 82.66044980751683))
