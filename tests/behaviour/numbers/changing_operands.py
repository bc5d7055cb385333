# An operator that meets floats while one of its own special methods is running is still the same operator afterwards.
def combine(left, right):
    return left + right, left - right, left * right


class Declines:
    def decline(self, other):
        combine(1.5, 2.5)
        return NotImplemented

    __add__ = __sub__ = __mul__ = decline


class Accepts:
    def __radd__(self, other):
        return "add"

    def __rsub__(self, other):
        return "sub"

    def __rmul__(self, other):
        return "mul"


print(combine(Declines(), Accepts()))  # expect: ('add', 'sub', 'mul')
print(combine(1.5, 2.5), combine(3, 2), combine(3, 0.5))  # expect: (4.0, -1.0, 3.75) (5, 1, 6) (3.5, 2.5, 1.5)
print(combine(2.0**120, 2.0**120)[2] == 2.0**240, combine(1e999, 1e999))  # expect: True (inf, nan, inf)
