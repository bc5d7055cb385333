# Generic aliases, unions and simple namespaces.
import types
from typing import TypeVar, TypeVarTuple

T, Ts = TypeVar("T"), TypeVarTuple("Ts")


def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__, error)


print(list[int], dict[str, list[T]][int], tuple[()], tuple[int, ...], tuple[T, *Ts][int, str, bytes])
# expect: list[int] dict[str, list[int]] tuple[()] tuple[int, ...] tuple[int, str, bytes]
print(list[int]("ab"), list[int] == list[int], list[T].__parameters__, list[int].__name__, [*tuple[int]])
# expect: ['a', 'b'] True (~T,) list [*tuple[int]]
attempt(lambda: list[int][str])  # expect: TypeError list[int] is not a generic class
attempt(lambda: list[T][int, str])  # expect: TypeError Too many arguments for list[~T]; actual 2, expected 1
attempt(lambda: isinstance([], list[int]))
# expect: TypeError isinstance() argument 2 cannot be a parameterized generic
print(int | None, int | int, (int | str) == (str | int), isinstance("", int | str), (list[T] | None)[int])
# expect: int | None <class 'int'> True True list[int] | None
attempt(lambda: int | 1)  # expect: TypeError unsupported operand type(s) for |: 'type' and 'int'
point = types.SimpleNamespace(x=1, y=2)
point.itself = point
print(point, types.SimpleNamespace(a=1) == types.SimpleNamespace(a=1))
# expect: namespace(x=1, y=2, itself=namespace(...)) True
