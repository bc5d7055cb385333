# Reading a named tuple's field, or a class's own property, stays right as the objects and classes change.
from collections import namedtuple

Point = namedtuple("Point", "x y")


class Backwards(Point):
    def __iter__(self):
        return iter(self[::-1])


def read(point):
    try:
        return point.y
    except IndexError as error:
        return str(error)


print([read(point) for point in (Point(1, 2), Point(3, 4), tuple.__new__(Point, [5]), Backwards(6, 7))])  # expect: [2, 4, 'tuple index out of range', 7]
Point.y = "changed"
print(read(Point(1, 2)))  # expect: changed
first, second = Backwards(1, 2)
print(first, second, list(Point(1, 2)), sum(Backwards(1, 2)))  # expect: 2 1 [1, 2] 3


class Meta(type):
    @property
    def label(cls):
        return cls.__name__.upper()


class Named(metaclass=Meta):
    label = "hidden"


print([kind.__name__ for kind in (int, Point, Named, Meta)], [Named.label for _ in range(2)])  # expect: ['int', 'Point', 'Named', 'Meta'] ['NAMED', 'NAMED']
