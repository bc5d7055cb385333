# Ints meet floats without losing anything: comparison is exact, and conversion and division round once.
print(2**53 + 1 > 2.0**53, 2**53 + 1 == float(2**53 + 1), 10**400 < float("inf"), -3 < -2.5)
# expect: True False True True
print(float(2**80 + 2**27) == 2**80, float(2**80 + 2**27 + 1) == 2**80)  # expect: True False
print(10**400 / 10**399, (2**53 + 1) / 3, 1 / 2**1075, 3 / 2**1075, 0 / -(10**30))
# expect: 10.0 3002399751580331.0 0.0 1e-323 -0.0
print(int(1e22), (0.1).as_integer_ratio(), hash(0.5), hash(-1.0))
# expect: 10000000000000000000000 (3602879701896397, 36028797018963968) 1152921504606846976 -2
