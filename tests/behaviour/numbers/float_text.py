# Floats print as their shortest exact text, and read back correctly rounded.


def show_error(function, *arguments):
    try:
        function(*arguments)
    except (ArithmeticError, TypeError, ValueError) as error:
        print(type(error).__name__, error)


print(0.1 + 0.2, 1e15, 1e16, 1e-4, 1e-5, -0.0, 5e-324, 1.7976931348623157e308)
# expect: 0.30000000000000004 1000000000000000.0 1e+16 0.0001 1e-05 -0.0 5e-324 1.7976931348623157e+308
print(float(" 1_0.5e1 "), float("-Infinity"), float("+nan"), float("1e999"), float("-1e-999"), float(".5"))
# expect: 105.0 -inf nan inf -0.0 0.5
show_error(float, "1_.0")  # expect: ValueError could not convert string to float: '1_.0'
show_error(float, "nan(1)")  # expect: ValueError could not convert string to float: 'nan(1)'
show_error(float, [])  # expect: TypeError float() argument must be a string or a real number, not 'list'
print((0.1).hex(), (5e-324).hex(), float.fromhex("-0x1.8p1"), float.fromhex("0x1.00000000000008000001p0"))
# expect: 0x1.999999999999ap-4 0x0.0000000000001p-1022 -3.0 1.0000000000000002
show_error(float.fromhex, "0x1p1024")  # expect: OverflowError hexadecimal value too large to represent as a float
