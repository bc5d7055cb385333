"""Wrong answers that look like the right one: of its type and shape, with other contents."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

DECOY_COUNT = 6
DEEPEST_PART = 4
# Two decoys are near, and the rest ever farther, on either side.
SCALES = (0, 0, 6, 6, 210, 2310)
PRIMES = (11, 13, 17, 19, 23, 29, 31, 37)
UNRELATED: tuple[object, ...] = (None, 7919, "decoy", -0.25, (7919,))
TEXTS = (str, bytes, bytearray)
MemberDescriptor = type(type(lambda: None).__globals__)  # type: ignore[attr-defined]


def is_number(value: object) -> bool:
    kind = type(value)
    return issubclass(kind, (int, float, complex)) or kind.__module__.partition(".")[0] in NUMBER_MODULES


NUMBER_MODULES = ("decimal", "_decimal", "fractions", "numpy", "pandas")


def state_of(value: object) -> dict[str, Any]:
    """Its attributes, read without running its code."""
    state = {}
    for base in type(value).__mro__[:-1]:
        for name, member in vars(base).items():
            if type(member) is MemberDescriptor and not name.startswith("__"):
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
    """One way of being wrong. `twin_class` is a class of the program's, whose instances may be copied."""

    def __init__(self, number: int, chance: int, twin_class: type | None) -> None:
        self.number = number
        self.chance = chance
        self.twin_class = twin_class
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
        for base in (list, tuple, set, frozenset):
            if issubclass(kind, base):
                items = [self.change(item, depth + 1) for item in base.__iter__(value)]
                return base(items or [self.offset(0)])
        if issubclass(kind, dict):
            return {key: self.change(item, depth + 1) for key, item in dict.items(value)} or {self.offset(0): 0}
        if kind is self.twin_class:
            return self.make_twin(value, depth)
        return (
            value + self.offset(int(abs(value)) if hasattr(kind, "__trunc__") else 0) if is_number(value) else object()
        )

    def change_text(self, text: Any) -> Any:
        is_text = issubclass(type(text), str)
        size = (str if is_text else memoryview).__len__(text if is_text else memoryview(text))  # type: ignore[arg-type]
        letters = "qzjxkvwy"[(self.chance + self.number) % 8] + "7_ Q#"[self.number % 5]
        decoy = (letters * (size + 1))[: size if size > 2 and self.number % 2 else size + 1 + self.number]
        return decoy if is_text else decoy.encode()

    def make_twin(self, value: Any, depth: int) -> Any:
        twin = object.__new__(type(value))
        for name, part in state_of(value).items():
            object.__setattr__(twin, name, self.change(part, depth + 1))
        return twin
