# A subclass of a number keeps its attributes, and arithmetic gives the plain class.
class Count(int):
    pass


class Length(float):
    def __float__(self):
        return 42.0


class Position:
    def __index__(self):
        return 7


for number in (0, -5, 2**200):
    count = Count(number)
    count.label = "apples"
    assert count == number and hash(count) == hash(number) and count.label == "apples"
    assert type(+count) is int and type(count.real) is int and type(Count.from_bytes(b"a")) is Count
print(Length(1.5) + 1, float(Length(1.5)), type(Length.fromhex("1p0")).__name__)  # expect: 2.5 42.0 Length
print(int(Position()), float(Position()), complex(Position()), hex(Position()))  # expect: 7 7.0 (7+0j) 0x7
print(True & False, True | 2, True + True, -True, f"{True} {True:d}")  # expect: False 3 2 -1 True 1
