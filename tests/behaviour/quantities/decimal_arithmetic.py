# Decimal: money, rounding, signals and formats, on the native paths and on those that the library serves.
import decimal
import pickle
from decimal import ROUND_HALF_UP, Context, Decimal, Inexact, Rounded, localcontext
from fractions import Fraction

print(Decimal("19.99") * 3 + Decimal("0.03"), Decimal(1) / 8, Decimal(2) / 3)  # expect: 60.00 0.125 0.6666666666666666666666666667
print(Decimal("2.675").quantize(Decimal("0.01"), ROUND_HALF_UP), round(Decimal("2.665"), 2))  # expect: 2.68 2.66
print(divmod(Decimal("-7.5"), 2), Decimal("1.05") ** -3)  # expect: (Decimal('-3'), Decimal('-1.5')) 0.8638375985314760824964906598
print(Decimal("1e999999") + 1, Decimal(0.1))  # expect: 1.000000000000000000000000000E+999999 0.1000000000000000055511151231257827021181583404541015625
print(f"{Decimal('-1234567.895'):*>16,.2f} {Decimal('1234.5'):010,} {Decimal('0.5'):.1%}")  # expect: ***-1,234,567.90 0,001,234.5 50.0%
print(Decimal("0.5") == Fraction(1, 2), hash(Decimal("0.50")) == hash(0.5), Decimal("inf") > 10**99)  # expect: True True True
print(Decimal(1).exp(), Decimal("nan") + 1, pickle.loads(pickle.dumps(Decimal("1.0"))))  # expect: 2.718281828459045235360287471 NaN 1.0

with localcontext(prec=50, flags=[]) as context:
    print(Decimal(2).sqrt())  # expect: 1.4142135623730950488016887242096980785696718753769
    print(context.flags[Inexact], context.flags[decimal.Clamped])  # expect: True False
print(decimal.getcontext().prec)  # expect: 28

# The largest precision costs nothing while results are exact.
with localcontext(prec=decimal.MAX_PREC, Emax=decimal.MAX_EMAX):
    print(Decimal(1) / 4, Decimal(4).sqrt(), len(str(Decimal(10) ** 5000)))  # expect: 0.25 2 5001

for attempt in (
    lambda: Decimal("one"),
    lambda: Decimal(1) / 0,
    lambda: Decimal(0) / 0,
    lambda: Context(prec=2, traps=[Inexact, Rounded]).plus(123),
    lambda: Decimal(1).quantize(0.1),
    lambda: Decimal([1, 2]),
    lambda: format(Decimal(1), "d"),
    lambda: Context(prec=0),
    lambda: Context(prec=decimal.MAX_PREC).divide(1, 3),
):
    try:
        attempt()
    except Exception as error:
        print(repr(error))
# expect: InvalidOperation([<class 'decimal.ConversionSyntax'>])
# expect: DivisionByZero([<class 'decimal.DivisionByZero'>])
# expect: InvalidOperation([<class 'decimal.DivisionUndefined'>])
# expect: Inexact([<class 'decimal.Inexact'>, <class 'decimal.Rounded'>])
# expect: TypeError('conversion from float to Decimal is not supported')
# expect: ValueError('argument must be a sequence of length 3')
# expect: ValueError('invalid format string')
# expect: ValueError('valid range for prec is [1, MAX_PREC]')
# expect: MemoryError()
