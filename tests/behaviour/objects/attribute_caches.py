# A site that has cached an attribute notices every kind of change to the object and its classes.
class Base:
    shared = 1

    def describe(self):
        return "base"


class Child(Base):
    pass


def read(item):
    return item.shared, item.describe()


child = Child()
assert read(child) == read(child) == (1, "base")
Base.shared = 2
assert read(child) == (2, "base")
Child.shared = 3
Child.describe = lambda self: "child"
assert read(child) == (3, "child")
child.shared = 4
child.describe = lambda: "own"
assert read(child) == read(child) == (4, "own")
Base.shared = property(lambda self: 5)
assert read(child) == (4, "own")
del Child.shared
assert read(child) == read(child) == (5, "own")
del child.describe
del Child.describe
assert read(child) == (5, "base")
child.__dict__["describe"] = lambda: "through the dict"
assert read(child) == read(child) == (5, "through the dict")
Base.__getattribute__ = lambda self, name: str
assert read(child) == (str, "")


class Plain:
    pass


class Holder:
    shared = Plain()

    def describe(self):
        return None


holder = Holder()
assert read(holder)[0] is read(holder)[0] is Holder.shared
Plain.__get__ = lambda self, instance, owner: "a descriptor now"
assert read(holder)[0] == Holder.shared == "a descriptor now"

# Many attributes, added in different orders, leave the inline room and then the shapes.
items = [Plain() for _ in range(3)]
for number, item in enumerate(items):
    for index in range(120):
        setattr(item, f"a{(index * 7 + number) % 120}", index)
assert [item.a0 for item in items] == [0, 17, 34]
assert [list(vars(item))[:2] for item in items] == [["a0", "a7"], ["a1", "a8"], ["a2", "a9"]]
