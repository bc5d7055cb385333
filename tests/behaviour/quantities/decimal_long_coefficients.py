# The limit on the digits of an int does not hold for a coefficient, even in the rarer operations.
from decimal import Context, Decimal

context = Context(prec=6000)
long = Decimal("1" * 5000)
print(str(context.next_plus(long))[-3:], len(str(context.logical_invert(long))))  # expect: 001 6000
print(context.power(long, 2, 1000), len(str(context.remainder_near(long, Decimal("7" * 4500)))))  # expect: 321 4500
print(Context(prec=9).ln(long))  # expect: 11510.7282
try:
    str(int(long))
except ValueError as error:
    print(str(error)[:31])
# expect: Exceeds the limit (4300 digits)
