# A Decimal takes the format options of a float, and can be made for an interchange format.
from decimal import Decimal, IEEEContext


def attempt(action):
    try:
        return action()
    except Exception as error:
        return f"{type(error).__name__}: {error}"


print(format(Decimal("1.5"), "0.2f"), format(Decimal("1.5"), "#.0f"), format(Decimal("1.5"), "007"))
# expect: 1.50 2. 00001.5
print(format(Decimal("1234.56789"), "_.5_f"), format(Decimal("1234.5678"), "020,.,"))
# expect: 1_234.567_89 00,000,001,234.567,8
print(format(Decimal("0.00001234"), ".,f"), format(Decimal("1234567"), "._e"))  # expect: 0.000,012,34 1.234_567e+6
print(attempt(lambda: format(Decimal(1), "<010")))  # expect: ValueError: invalid format string
print(Decimal.from_number(0.5), attempt(lambda: Decimal.from_number("1")))
# expect: 0.5 TypeError: conversion from str to Decimal is not supported
print(IEEEContext(64).prec, IEEEContext(64).Emax)  # expect: 16 384
