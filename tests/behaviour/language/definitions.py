# What `def`, `class` and calls evaluate, and in what order.
log = []


def note(value):
    log.append(value)
    return value


def decorator(name):
    log.append(name)
    return lambda function: log.append("apply " + name) or function


@decorator("outer")
@decorator("inner")
def function(a: note("a"), /, b: note("b") = note(1), *c: note("c"), d=note(2), **e) -> note("return"):  # noqa: F821
    "The docstring."
    return a, b, c, d, e


print(log)  # expect: ['outer', 'inner', 1, 2, 'apply inner', 'apply outer']
print(function.__annotations__)  # expect: {'a': 'a', 'b': 'b', 'c': 'c', 'return': 'return'}
assert (function.__doc__, function.__code__.co_firstlineno) == ("The docstring.", 15)
assert function(0, *[1, 2], 3, **{"d": 4}, a=5) == (0, 1, (2, 3), 4, {"a": 5})
try:
    function(0, d=1, **{"d": 2})
except TypeError as error:
    print(error)  # expect: __main__.function() got multiple values for keyword argument 'd'


class Meta(type):
    def __new__(cls, name, bases, names, **keywords):
        return super().__new__(cls, name, bases, {**names, **keywords})


class Annotated(*[object], metaclass=Meta, extra=1):
    size: int = 3
    __private: str
    (parenthesized): int = 4


assert (Annotated.extra, Annotated.__annotations__) == (1, {"size": int, "_Annotated__private": str})

names = {}
source = "a: list[x | None]\nb: (lambda x, *y, z=1: (x, -y ** 2)) if not q else f'{a!r:>{w}}'"
exec("from __future__ import annotations\n" + source, names)
print(names["__annotations__"])  # expect: {'a': 'list[x | None]', 'b': "(lambda x, *y, z=1: (x, -y ** 2)) if not q else f'{a!r:>{w}}'"}
