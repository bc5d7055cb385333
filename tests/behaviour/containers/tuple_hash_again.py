# A tuple remembers its hash, so it asks each item once.
from collections import namedtuple


class Counted:
    calls = 0

    def __hash__(self):
        Counted.calls += 1
        return Counted.calls


class Odd(tuple):
    def __hash__(self):
        return 7


class Tagged(tuple):
    pass


Point = namedtuple("Point", "x y z")

for key in [(Counted(),), ((Counted(), 1), 2, 3), (0,) * 19 + (Counted(),)]:
    assert hash(key) == hash(key)
print(Counted.calls)  # expect: 3

nested = (Point(1, -2, (3.5, None is None)), frozenset([4]), 2**70)
print(hash(nested) == hash(nested) == hash(((1, -2, (3.5, 1)), frozenset([4]), 2**70)))  # expect: True
print(hash((Odd((1, 2, 3)),)) == hash((7,)))  # expect: True
print(hash((1, 2, 3)), hash((1, 2, 3)), hash((-1,)))  # expect: 529344067295497451 529344067295497451 8078679518589016365

for size in range(40):
    tagged = Tagged(range(size))
    tagged.note = size
    assert hash(tagged) == hash(tagged) == hash(tuple(range(size)))
    assert tagged.note == size
