# Which special method an operator tries, and in what order.
class Base:
    def __add__(self, other):
        print("add")
        return NotImplemented

    def __radd__(self, other):
        return "base radd"

    def __lt__(self, other):
        print("lt")
        return NotImplemented

    def __gt__(self, other):
        return "gt"


class Derived(Base):
    def __radd__(self, other):
        return "derived radd"

    def __iadd__(self, other):
        print("iadd")
        return NotImplemented


class Other:
    def __radd__(self, other):
        return "other radd"

    def __rmul__(self, other):
        return "other rmul"


print(Base() + Derived(), Base() + Other(), 1 + Base(), [1] + Other(), "a" * Other())
value = Derived()
value += Other()
print(value, Base() < Base(), Base() < Derived(), "yes" if Base() < Base() else "no")
for source in ["Base() + Base()", "[1] + 1", "[1] * 1.5", "-Other()", "Other() < 1", "2 ** Other()", "Other()[0]"]:
    try:
        eval(source)
    except TypeError as error:
        print(error)
print(True & True, True + True, 2**62 - 1 + 1, -(2**62) - 1, -(-(2**62)), 2**31 * 2**31, -7 // 2, -7 % 2, 7 % -2, 1 << 62)
print(2**53 + 1 == float(2**53), 2**53 + 1 > float(2**53), 1e38 * 10, 1e-38 / 10, -0.0, 0.0 * -1, 3**2, 1.5**2)

# expect: add
# expect: derived radd other radd base radd other radd other rmul
# expect: iadd
# expect: add
# expect: lt
# expect: lt
# expect: other radd gt gt yes
# expect: add
# expect: unsupported operand type(s) for +: 'Base' and 'Base'
# expect: can only concatenate list (not "int") to list
# expect: can't multiply sequence by non-int of type 'float'
# expect: bad operand type for unary -: 'Other'
# expect: '<' not supported between instances of 'Other' and 'int'
# expect: unsupported operand type(s) for ** or pow(): 'int' and 'Other'
# expect: 'Other' object is not subscriptable
# expect: True 2 4611686018427387904 -4611686018427387905 4611686018427387904 4611686018427387904 -4 1 -1 4611686018427387904
# expect: False True 1e+39 1e-39 -0.0 -0.0 9 2.25
