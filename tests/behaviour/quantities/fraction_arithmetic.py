# Exact Fractions and ints give what a subclass gives, which takes the library's general path.
import operator
import random
from fractions import Fraction


class General(Fraction):
    pass


rng = random.Random(1)


def integer():
    return rng.choice([1, -1]) * rng.choice([1, 6, 2**61 - 1, 2**62, rng.getrandbits(8) + 1, rng.getrandbits(100) * 6])


for _ in range(60):
    a, b, c, d = integer() * rng.randrange(3), integer(), integer(), integer()
    for name in "add sub mul truediv eq lt le gt ge".split():
        operation = getattr(operator, name)
        assert repr(operation(Fraction(a, b), Fraction(c, d))) == repr(operation(General(a, b), General(c, d)))
        assert repr(operation(a, Fraction(c, d))) == repr(operation(a, General(c, d)))
    for operation in hash, abs, operator.neg:
        assert repr(operation(Fraction(a, b))) == repr(operation(General(a, b)))

print(Fraction(6, -4), Fraction(1, 6) + Fraction(1, 3), Fraction(1, 2) * 0.5, Fraction("1.25"))  # expect: -3/2 1/2 0.25 5/4
print(Fraction(1, 2).__add__.__self__, Fraction.__add__.__name__)  # expect: 1/2 __add__
try:
    Fraction(1, 2) / 0
except ZeroDivisionError as error:
    print(error)  # expect: Fraction(1, 0)
