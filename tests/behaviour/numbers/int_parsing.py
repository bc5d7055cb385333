# int() reads any base, underscores, and the digits and spaces of any script, up to a limit.


def show_error(function, *arguments):
    try:
        function(*arguments)
    except (ArithmeticError, TypeError, ValueError) as error:
        print(type(error).__name__, error)


print(int(" -1_000 "), int("0x_ff", 0), int("0b11", 16), int("zz", 36), int(b"17", 8), int("00", 0))
# expect: -1000 255 2833 1295 15 0
print(int("\u2003\u0661\u0662"), int("9" * 25), int(-2.9), int(True))  # expect: 12 9999999999999999999999999 -2 1
show_error(int, "1__0")  # expect: ValueError invalid literal for int() with base 10: '1__0'
show_error(int, "010", 0)  # expect: ValueError invalid literal for int() with base 0: '010'
show_error(int, b"")  # expect: ValueError invalid literal for int() with base 10: b''
show_error(int, "1", 37)  # expect: ValueError int() base must be >= 2 and <= 36, or 0
show_error(int, 1, 10)  # expect: TypeError int() can't convert non-string with explicit base
show_error(int, None)
# expect: TypeError int() argument must be a string, a bytes-like object or a real number, not 'NoneType'
show_error(int, "1" * 4301)
# expect: ValueError Exceeds the limit (4300 digits) for integer string conversion: value has 4301 digits; use sys.set_int_max_str_digits() to increase the limit
show_error(str, 10**4300)
# expect: ValueError Exceeds the limit (4300 digits) for integer string conversion; use sys.set_int_max_str_digits() to increase the limit
print(len(str(10**4300 - 1)), len(hex(10**5000)))  # expect: 4300 4155
