# What the compiler records of a class, and what creating one reports.
@lambda made: made
class Point:
    """  First.

        Indented.
    Last."""
    def move(self):
        self.y, self.x = 1, 2
        self.counted += 1
        def inner():
            self.z = 3
print(Point.__firstlineno__, Point.__static_attributes__, repr(Point.__doc__))
# expect: 2 ('x', 'y', 'z') 'First.\n\n    Indented.\nLast.'

class Failing:
    def __set_name__(self, owner, name):
        raise KeyError(name)
try:
    class Owner:
        part = Failing()
except KeyError as error:
    print(error.__notes__)
# expect: ["Error calling __set_name__ on 'Failing' instance 'part' in 'Owner'"]

class Tagged(tuple):
    __slots__ = ("tag", "other")
for size in range(4):
    tagged = Tagged(range(size))
    tagged.tag, tagged.other = [size], "x"
    print(hash(tagged) == hash(tuple(range(size))), tagged, tagged.tag, tagged.other)
# expect: True () [0] x
# expect: True (0,) [1] x
# expect: True (0, 1) [2] x
# expect: True (0, 1, 2) [3] x
