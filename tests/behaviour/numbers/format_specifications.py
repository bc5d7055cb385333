# Signs, prefixes, grouping, padding and precision.


def show_error(function, *arguments):
    try:
        function(*arguments)
    except (ArithmeticError, TypeError, ValueError) as error:
        print(type(error).__name__, error)


print(f"{1234567:,} {255:#010x} {2**70:_X} {-5:=+6} {1:08,} {65:*^3c} {3:.1f} {10:#_b}")
# expect: 1,234,567 0x000000ff 40_0000_0000_0000_0000 -    5 0,000,001 *A* 3.0 0b1010
print(f"{1234.5:012,.2f} {0.5:.0%} {1e6:g} {1.0:#g} {123.0:.3} {-0.001:z.1f} {1:#.0e} {float('inf'):06F}")
# expect: 0,001,234.50 50% 1e+06 1.00000 1.23e+02 0.0 1.e+00 000INF
print(f"{1 + 2j:.1f} {2j:>5} {1234 - 1j:,}", len(f"{0.1:.2000f}"), f"{0.1:.2000e}"[-8:])
# expect: 1.0+2.0j    2j (1,234-1j) 2002 0000e-01
show_error(format, 1, ".2d")  # expect: ValueError Precision not allowed in integer format specifier
show_error(format, True, "s")  # expect: ValueError Unknown format code 's' for object of type 'bool'
show_error(format, 1.0, "d")  # expect: ValueError Unknown format code 'd' for object of type 'float'
show_error(format, 1j, "010")  # expect: ValueError Zero padding is not allowed in complex format specifier
