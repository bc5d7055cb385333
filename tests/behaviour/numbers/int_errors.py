# The operators of int reject what has no answer.
import operator


def show_error(function, *arguments):
    try:
        function(*arguments)
    except (ArithmeticError, TypeError, ValueError) as error:
        print(type(error).__name__, error)


show_error(operator.floordiv, 1, 0)  # expect: ZeroDivisionError division by zero
show_error(operator.mod, 10**30, 0)  # expect: ZeroDivisionError division by zero
show_error(operator.truediv, 1, 0)  # expect: ZeroDivisionError division by zero
show_error(operator.truediv, 10**400, 3)  # expect: OverflowError integer division result too large for a float
show_error(operator.lshift, 1, -1)  # expect: ValueError negative shift count
show_error(operator.lshift, 1, 10**30)  # expect: OverflowError too many digits in integer
show_error(pow, 0, -1)  # expect: ZeroDivisionError zero to a negative power
show_error(pow, 2, 3, 0)  # expect: ValueError pow() 3rd argument cannot be 0
show_error(pow, 2, -1, 4)  # expect: ValueError base is not invertible for the given modulus
show_error(float, 2**1024 - 2**970)  # expect: OverflowError int too large to convert to float
