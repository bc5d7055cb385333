# Abstract methods, registration, and what registering does to match statements.
import abc
from collections.abc import Sequence, Sized


class Shape(abc.ABC):
    @abc.abstractmethod
    def area(self): ...


class Pair:
    def __len__(self):
        return 2

    def __getitem__(self, index):
        return (1, 2)[index]


def first_of(subject):
    match subject:
        case [first, _]:
            return first


def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__, error)


attempt(Shape)  # expect: TypeError Can't instantiate abstract class Shape without an implementation for abstract method 'area'
print(isinstance(Pair(), Sized), isinstance(Pair(), Sequence), first_of(Pair()))  # expect: True False None
Sequence.register(Pair)
print(isinstance(Pair(), Sequence), first_of(Pair()))  # expect: True 1
attempt(lambda: Shape.register(object))  # expect: RuntimeError Refusing to create an inheritance cycle
attempt(lambda: issubclass(1, Shape))  # expect: TypeError issubclass() arg 1 must be a class
