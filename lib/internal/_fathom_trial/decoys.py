"""Wrong answers that look like the right one: of its type and shape, with other contents."""

from __future__ import annotations

from sys import modules

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

DECOY_COUNT = 6
DEEPEST_PART = 4
# Two decoys are near, and the rest ever farther, on either side.
SCALES = (0, 0, 6, 6, 210, 2310)
PRIMES = (11, 13, 17, 19, 23, 29, 31, 37)
UNRELATED: tuple[object, ...] = (None, 7919, "decoy", -0.25, (7919,))
NUMBER_MODULES = ("decimal", "_decimal", "fractions", "numpy", "pandas")
TEXTS = (str, bytes, bytearray)
MemberDescriptor = type(type(lambda: None).__globals__)  # type: ignore[attr-defined]


def is_number(value: object) -> bool:
    kind = type(value)
    return issubclass(kind, (int, float, complex)) or kind.__module__.partition(".")[0] in NUMBER_MODULES


def slots_of(kind: type) -> dict[str, Any]:
    return {
        name: member
        for base in kind.__mro__[:-1]
        if "__slots__" in vars(base)
        for name, member in vars(base).items()
        if type(member) is MemberDescriptor
    }


def state_of(value: object) -> dict[str, Any]:
    """Its attributes, read without running its code."""
    state = {}
    for name, member in slots_of(type(value)).items():
        try:
            state[name] = member.__get__(value)
        except AttributeError:
            pass
    try:
        return state | object.__getattribute__(value, "__dict__")  # type: ignore[no-any-return]
    except (AttributeError, TypeError):
        return state


def have_same_state(first: object, second: object) -> bool:
    one, other = state_of(first), state_of(second)
    return one.keys() == other.keys() and all(
        value is other[name]
        or (type(value) in (int, float, str) and type(value) is type(other[name]) and value == other[name])
        for name, value in one.items()
    )


class Decoy:
    """One way of being wrong. Instances of `twin_class` are copied, with every attribute changed."""

    def __init__(self, number: int, chance: int, twin_class: type | None, varies_shape: bool) -> None:
        self.number = number
        self.chance = chance
        self.twin_class = twin_class
        self.varies_shape = varies_shape
        self.part_count = 0

    def of(self, value: Any) -> Any:
        try:
            decoy = self.change(value, 0)
        except Exception:
            decoy = None
        if decoy is None or type(decoy) is object:
            return UNRELATED[self.number] if self.number < len(UNRELATED) else object()
        return decoy

    def offset(self, size: Any) -> Any:
        # Each part moves by another amount, so that ratios and differences change too.
        self.part_count += 1
        scale = SCALES[self.number]
        distance = (
            scale * (size + 1) + PRIMES[(self.chance + self.part_count) % len(PRIMES)] if scale else self.part_count
        )
        return distance if self.number % 2 == self.chance % 2 else -distance

    def change(self, value: Any, depth: int) -> Any:
        kind = type(value)
        if kind is bool and self.number < DECOY_COUNT // 2:
            return not value
        if issubclass(kind, int):
            value = int.__int__(value)
            return value + self.offset(abs(value))
        if issubclass(kind, float):
            value = float.__float__(value) if abs(float.__float__(value)) < 1e300 else 0.0
            return value + self.offset(abs(value)) * max(1.0, abs(value) / 1e6)
        if issubclass(kind, TEXTS):
            return self.change_text(value)
        if depth == DEEPEST_PART or value is None:
            return object()
        for base in (list, tuple, set, frozenset, dict):
            if issubclass(kind, base):
                return self.in_class_of(value, base, self.change_items(value, base, depth + 1))
        if kind is self.twin_class and not is_number(value):
            return self.make_twin(value, depth)
        if kind.__module__ == "datetime":
            return value + modules["datetime"].timedelta(self.offset(0))
        if is_number(value):
            return value + self.offset(int(abs(value)) if hasattr(kind, "__trunc__") else 0)
        return object()

    def change_items(self, container: Any, base: Any, depth: int) -> Any:
        extra = (
            [self.offset(0) for _ in range(self.number + 1)] if self.varies_shape or not base.__len__(container) else []
        )
        if base is dict:
            return {key: self.change(item, depth) for key, item in dict.items(container)} | dict.fromkeys(extra, 1)
        return base([self.change(item, depth) for item in base.__iter__(container)] + extra)

    def in_class_of(self, model: Any, base: Any, contents: Any) -> Any:
        """Without running any code of that class."""
        if type(model) is base or hasattr(model, "__del__"):
            return contents
        try:
            decoy = base.__new__(type(model), contents)
            base.__init__(decoy, contents) if base in (list, set, dict) else None
            vars(decoy).update(state_of(model)) if hasattr(decoy, "__dict__") else None
            return decoy if len(list(decoy)) == len(contents) else contents
        except Exception:
            return contents

    def change_text(self, text: Any) -> Any:
        is_text = issubclass(type(text), str)
        size = (str if is_text else memoryview).__len__(text if is_text else memoryview(text))  # type: ignore[arg-type]
        letters = "qzjxkvwy"[(self.chance + self.number) % 8] + "7_ Q#"[self.number % 5]
        decoy = (letters * (size + 1))[: size if size > 2 and self.number % 2 else size + 1 + self.number]
        return decoy if is_text else decoy.encode()

    def make_twin(self, value: Any, depth: int) -> Any:
        """Its class may compare only the keys of a part, its length or its truth. So those change too."""
        self.varies_shape = True
        twin = object.__new__(type(value))
        for name, part in state_of(value).items():
            is_emptied = self.number < 2 and type(part) in (int, float, str, list, tuple, dict, set) and part
            object.__setattr__(twin, name, type(part)() if is_emptied else self.change(part, depth + 1))
        return twin
