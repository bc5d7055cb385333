# Conditions jump without making a value, and ask each operand for its truth just once.
asked = []


class Truth:
    def __init__(self, value):
        self.value = value

    def __bool__(self):
        asked.append(self.value)
        return bool(self.value)

    def __lt__(self, other):
        return self


def chained(a, b, c):
    value = a < b <= c != 7
    if a < b <= c != 7:
        return value, True
    return value, False


assert [chained(1, 2, 2), chained(2, 2, 2), chained(1, 2, 7)] == [(True, True), (False, False), (False, False)]
assert 0 < abs(1) < abs(2) < abs(3) < abs(4) < abs(5) < abs(6) < abs(7)

no, yes = Truth(0), Truth(1)
assert (no < 1 < 0) is no
asked.clear()
assert ((no and yes) or yes) is yes
assert asked == [0]
asked.clear()
if not (no or yes) or (yes if no else no):
    raise AssertionError
assert asked == [0, 1, 0, 0]

nan = float("nan")
assert not nan < 1 and not nan >= 1 and not 1 <= nan and not 1 > nan
for operand in ("a", None):
    try:
        if 0 <= operand:
            pass
    except TypeError as error:
        print(error)
# expect: '<=' not supported between instances of 'int' and 'str'
# expect: '<=' not supported between instances of 'int' and 'NoneType'

turns = 0
while turns < 5:
    turns += 1
    if turns % 2:
        continue
else:
    turns = -turns
assert turns == -5
