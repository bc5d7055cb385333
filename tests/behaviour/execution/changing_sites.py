"""Each instruction here runs several times, while what it may have remembered changes."""

from collections import namedtuple


class Base:
    def name(self):
        return "base"

    kind = classmethod(lambda cls: cls.__name__)


class Middle(Base):
    def name(self):
        return "middle"


class Leaf(Middle):
    pass


leaf = Leaf()
print([super(start, leaf).name() for start in (Leaf, Leaf, Middle)])  # expect: ['middle', 'middle', 'base']


def kinds():
    return [each.kind() for each in (leaf, leaf, Base, Base, Middle)]


print(kinds())  # expect: ['Leaf', 'Leaf', 'Base', 'Base', 'Middle']
Middle.kind = staticmethod(lambda: "static")
leaf.kind = lambda: "own"
print(kinds())  # expect: ['own', 'own', 'Base', 'Base', 'static']

Point = namedtuple("Point", "x y")
Shifted = type("Shifted", (Point,), {"y": property(lambda self: self[1] + 1)})
print([each.y for each in (Point(1, 2), Point(3, 4), Shifted(5, 6))])  # expect: [2, 4, 7]


class Doubling(list):
    def append(self, item):
        super().append(2 * item)

    def __len__(self):
        return 9


print([(each.append(1), len(each), each)[1:] for each in ([], Doubling())])  # expect: [(1, [1]), (9, [2])]

# One code object, with many globals.
code = compile("[x for x in range(n)]", "", "eval")
spaces = [{"n": 1}, {"n": 2}, {"n": 2, "range": lambda n: "ab"}, {"m": 0, "n": 3}]
print([eval(code, space) for space in spaces])  # expect: [[0], [0, 1], ['a', 'b'], [0, 1, 2]]


def empty(**keywords):
    keywords.clear()


mapping = {"a": 1}
empty(**mapping)
print(mapping)  # expect: {'a': 1}

try:
    list.append(1)
except TypeError as error:
    print(error)  # expect: descriptor 'append' for 'list' objects doesn't apply to a 'int' object
