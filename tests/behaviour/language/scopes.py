# Closures, class scopes, private names and qualified names.
def counter():
    count = 0

    def step():
        nonlocal count
        count += 1
        return count

    return step


step = counter()
assert (step(), step(), counter()()) == (1, 2, 1)


def outer(b, a):
    class Inner:
        seen = b
        a = "class"

        def method(self):
            return a, b, __class__

    return Inner


Inner = outer("b", "a")
assert (Inner.seen, Inner.a, Inner().method()) == ("b", "class", ("a", "b", Inner))
print(Inner.method.__code__.co_freevars)  # expect: ('__class__', 'a', 'b')
print(Inner.method.__qualname__)  # expect: outer.<locals>.Inner.method


def declares_global():
    global made

    def made():
        pass


declares_global()
assert made.__qualname__ == "made"


class _Secret:
    __hidden = 1
    __plain__ = 2

    def read(self, __argument=3):
        return self.__hidden + __argument


assert {"_Secret__hidden", "__plain__"} <= set(vars(_Secret))
assert _Secret().read(_Secret__argument=10) == 11


class Base:
    def name(self):
        return "base"


class Derived(Base):
    def name(self):
        return super().name() + (lambda: type(self).__name__)()


assert Derived().name() == "baseDerived"


def ordered(first):
    second = first
    for third in [second]:
        pass
    return list(locals())


print(ordered(0))  # expect: ['first', 'second', 'third']
