"""C's simple types wrap around and round."""

from ctypes import c_bool, c_char, c_float, c_int8, c_int32, c_long, c_uint64, sizeof

print(c_int32(2**31).value, c_uint64(-1).value, c_int8(200))  # expect: -2147483648 18446744073709551615 c_byte(-56)
print(c_float(0.1).value, c_float(1e300).value)  # expect: 0.10000000149011612 inf
print(c_bool([0]), c_char(65), bool(c_long()))  # expect: c_bool(True) c_char(b'A') False
print(sizeof(c_long), sizeof(c_int32(1)))  # expect: 8 4
