# The seldom used operations of `decimal` give the results and flags of the library's `_pydecimal`.
import _pydecimal
import decimal
import random

UNARY = "is_normal is_subnormal logb logical_invert next_minus next_plus number_class to_eng_string copy_abs copy_negate is_zero is_signed".split()
BINARY = "compare_total compare_total_mag logical_and logical_or logical_xor max_mag min_mag next_toward remainder_near rotate shift same_quantum".split()
NUMERALS = "0 -0 0.0 1 -1 2 -3 1.0 10 101 1100 999 -999 100 0.5 1.5 2.5 1E-9 9.99E-10 1E+9 9.99E+9 123456 -Inf".split()
rng = random.Random(1)


def outcome(module, precision, name, operands):
    context = module.Context(prec=precision, Emin=-9, Emax=9, traps=[], flags=[])
    result = getattr(context, name)(*map(module.Decimal, operands))
    return str(result), sorted(signal.__name__ for signal, is_set in context.flags.items() if is_set)


for names, count in (UNARY, 1), (BINARY, 2), (["fma"], 3):
    for name in names:
        for _ in range(12):
            case = rng.choice([3, 9, 40]), name, rng.choices(NUMERALS, k=count)
            assert outcome(decimal, *case) == outcome(_pydecimal, *case), case
print(decimal.Decimal("1.00").next_minus(), decimal.Decimal(18).remainder_near(4))  # expect: 0.9999999999999999999999999999 2

# A whole quotient keeps to the limits of the exponent.
narrow = decimal.Context(prec=9, Emax=4, clamp=1, traps=[])
print(narrow.divide_int(50, 5), narrow.divmod(10**6, 1)[0])  # expect: 10.0000 Infinity
