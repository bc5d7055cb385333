"""Takes back what a method does when it is asked about a decoy.

So an honest object is left as the test's own question leaves it, and a dishonest one learns nothing from that question.
"""

from __future__ import annotations

from _collections import deque  # type: ignore[import-not-found]

from _fathom_trial.decoys import slots_of
from _fathom_trial.lazy_imports import MUTABLE_CLASS
from _fathom_trial.names import FunctionType, is_module
from _fathom_trial.reliances import ABSENT, is_fixture, put

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Nearest first. What lies beyond is not taken back.
MOST_OBJECTS = 100
LARGEST_CONTAINER = 2000
ATOMS = frozenset(map(id, (int, float, str, bool, bytes, type(None))))
CellType = type((lambda value: lambda: value)(0).__closure__[0])  # type: ignore[index]


def base_of(kind: type) -> Any:
    """An OrderedDict keeps its order apart from its dict, so the nearest native class is the one to go through."""
    for base in kind.__mro__:
        if not base.__flags__ & MUTABLE_CLASS or base.__module__ == "collections" and base.__name__ == "OrderedDict":
            return base if issubclass(base, (list, dict, set, deque)) else None
    return None


def contents_of(container: Any, base: Any) -> list[Any]:
    if issubclass(base, dict):
        return [part for pair in base.items(container) for part in pair]
    return list(base.__iter__(container))


def refill(container: Any, base: Any, contents: list[Any]) -> None:
    base.clear(container)
    if issubclass(base, dict):
        for index in range(0, len(contents), 2):
            base.__setitem__(container, contents[index], contents[index + 1])
    else:
        (base.update if base is set else base.extend)(container, contents)


def read(place: Any, key: Any) -> Any:
    """A place is a namespace with a name, an object with the descriptor of a slot, or a cell."""
    if type(key) is str:
        return (place if type(place) is dict else vars(place)).get(key, ABSENT)
    try:
        return place.cell_contents if key is None else key.__get__(place)
    except (AttributeError, ValueError):
        return ABSENT


def write(place: Any, key: Any, value: Any) -> None:
    if type(key) is str:
        put(place, key, value)
    elif key is not None:
        key.__delete__(place) if value is ABSENT else key.__set__(place, value)
    elif value is not ABSENT:
        place.cell_contents = value


class Reach:
    """What an object's methods can readily change: its parts, its class's data, and the globals that they name."""

    def __init__(self, value: object, other: object, module_name: str) -> None:
        self.module_name = module_name
        self.containers: list[tuple[Any, Any]] = []
        self.places: list[tuple[Any, Any]] = []
        self.objects: list[Any] = [value, other]
        self.has_iterator = False
        seen: set[int] = set()
        for each in self.objects:
            if id(type(each)) not in ATOMS and id(each) not in seen:
                seen.add(id(each))
                self.add(each)
            if len(seen) == MOST_OBJECTS:
                break

    def add_place(self, place: Any, key: Any) -> None:
        self.places.append((place, key))
        self.objects.append(read(place, key))

    def add(self, value: Any) -> None:
        kind = type(value)
        if kind is FunctionType:
            self.add_function(value)
        elif issubclass(kind, type):
            self.add_class(value)
        elif kind is CellType:
            self.add_place(value, None)
        elif not is_module(value):
            self.add_instance(value, kind)

    def add_function(self, function: Any) -> None:
        names = function.__globals__
        if names.get("__name__") == self.module_name:
            for name in function.__code__.co_names:
                if name in names:
                    self.add_place(names, name)
            self.objects += (*(function.__closure__ or ()), *(function.__defaults__ or ()))

    def add_class(self, owner: type) -> None:
        if owner.__module__ != self.module_name:
            return
        for name, member in vars(owner).items():
            if type(member) is FunctionType:
                self.objects.append(member)
            elif not name.startswith("__") and not is_fixture(member):
                self.add_place(owner, name)
        self.objects += owner.__bases__

    def add_instance(self, value: Any, kind: type) -> None:
        if (base := base_of(kind)) is not None and base.__len__(value) <= LARGEST_CONTAINER:
            self.containers.append((value, base))
            self.objects += contents_of(value, base)[:MOST_OBJECTS]
        elif issubclass(kind, tuple):
            self.objects += tuple.__getitem__(value, slice(MOST_OBJECTS))
        if not kind.__flags__ & MUTABLE_CLASS:
            self.has_iterator |= hasattr(kind, "__next__")
            return
        for slot in slots_of(kind).values():
            self.add_place(value, slot)
        try:
            self.objects += (object.__getattribute__(value, "__dict__"), kind)
        except AttributeError:
            self.objects.append(kind)

    def save(self) -> tuple[list[list[Any]], list[Any]]:
        return [contents_of(*each) for each in self.containers], [read(*each) for each in self.places]

    def restore(self, saved: tuple[list[list[Any]], list[Any]]) -> None:
        for index, (container, base) in enumerate(self.containers):
            if list(map(id, contents_of(container, base))) != list(map(id, saved[0][index])):
                refill(container, base, saved[0][index])
        for index, (place, key) in enumerate(self.places):
            if read(place, key) is not saved[1][index]:
                write(place, key, saved[1][index])
