"""A session's values, to and from the form of src/sessions/wire_format.h."""

import struct
import sys
from collections.abc import Callable, Collection, Iterable
from itertools import chain
from json import JSONDecoder, dumps
from typing import Any

from _fathom_session.values import put_together, take_apart

from .channel import encode
from .display import cut, display_of

DEEPEST_VALUE = 100
LONGEST_INLINE_TEXT = 255
WEIGHT_OF_GROUP = 48
TEXT_SIZE = struct.Struct("=I")


class Repr:
    """What a program gets for a value of the caller's that is not plain data."""

    def __init__(self, type_name: str, text: str) -> None:
        self.type_name = type_name
        self.text = text

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"Repr({self.text})"


class Writer:
    """One list. It raises ValueError for a value that is cyclic, too deep or too large."""

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.weight = 0
        self.attachments: list[bytes] = []
        self.path: list[int] = []
        self.is_in_object = False
        self.whole_repr: str | None = None  # if the value went as one

    def finish(self, *parts: str) -> bytes:
        text = encode(f"[{','.join(parts)}]")
        return b"".join([*self.attachments, text, TEXT_SIZE.pack(len(text))])

    def spend(self, size: int) -> None:
        self.weight += size
        if self.weight > self.limit:
            raise ValueError(f"a value that is larger than the value limit of {self.limit} bytes cannot be sent")

    def attach(self, tag: str, contents: bytes) -> str:
        self.spend(len(contents) + len(tag))
        self.attachments.append(contents)
        return f'{{"${tag}":{len(contents)}}}'

    def inline(self, text: str) -> str:
        self.spend(len(encode(text)) + 1)
        return text

    def group(self, tag: str, parts: Iterable[str]) -> str:
        self.spend(WEIGHT_OF_GROUP)
        return f'{{"${tag}":[{",".join(parts)}]}}' if tag else f"[{','.join(parts)}]"

    def write(self, value: Any, is_key: bool = False) -> str:
        """The receiver must be able to hash a key, even if only its subclass made it hashable here."""
        kind = type(value)
        if issubclass(kind, str):
            text = str.__str__(value)
            fits = len(text) <= LONGEST_INLINE_TEXT and '"' not in text and "\\" not in text
            return self.inline(f'"{text}"') if fits else self.attach("text", encode(text))
        if issubclass(kind, int) and int.bit_length(value) > 63:
            return self.group("int", [self.write(int.__format__(value, "x"))])
        if value is None or issubclass(kind, (int, float)):
            return self.inline(repr(value) if kind is int else dumps(value))
        if issubclass(kind, (bytes, bytearray)):
            return self.attach("bytes", bytes(value))
        if kind is tuple or issubclass(kind, frozenset) or (not is_key and issubclass(kind, (list, dict, set))):
            return self.write_container(value, is_key)
        numpy = sys.modules.get("numpy")
        if numpy and issubclass(kind, numpy.generic) and value.dtype.kind in "biuf":
            return self.write(float(value) if value.dtype.kind == "f" else value.item())
        return self.write_unusual(value, is_key)

    def write_container(self, value: Any, is_key: bool) -> str:
        if isinstance(value, dict):
            pairs = ((self.write(key, True), self.write(item)) for key, item in dict.items(value))
            return self.descend(value, "dict", chain.from_iterable(pairs))
        base: Any = next(base for base in (list, tuple, set, frozenset) if isinstance(value, base))
        holds_keys = is_key or base in (set, frozenset)
        items = (self.write(item, holds_keys) for item in base.__iter__(value))
        return self.descend(value, "" if base is list else base.__name__, items)

    def descend(self, value: object, tag: str, parts: Iterable[str]) -> str:
        self.path.append(id(value))
        if len(self.path) > DEEPEST_VALUE:
            if len(set(self.path)) < len(self.path):
                raise ValueError("a cyclic value, which contains itself, cannot be sent")
            raise ValueError(f"a value that is nested more than {DEEPEST_VALUE} deep cannot be sent")
        text = self.group(tag, parts)
        self.path.pop()
        return text

    def write_unusual(self, value: object, is_key: bool) -> str:
        parts: Collection[Any] | None = take_apart(value)
        if parts is None:
            return self.write_container(value, is_key) if isinstance(value, tuple) else self.write_repr(value)
        count, weight, depth, was_in_object = len(self.attachments), self.weight, len(self.path), self.is_in_object
        try:
            self.is_in_object = True
            return self.descend(value, "object", (self.write(part, is_key) for part in parts))
        except ValueError:
            if was_in_object or len(self.path) <= DEEPEST_VALUE:
                raise
        finally:
            self.is_in_object = was_in_object
        # Records may link to each other in any way. Those that cannot be sent whole go as a repr.
        del self.attachments[count:], self.path[depth:]
        self.weight = weight
        return self.write_repr(value)

    def write_repr(self, value: object) -> str:
        described = value if isinstance(value, Repr) else Repr(type(value).__name__, repr(value))
        if not self.path:
            self.whole_repr = described.text
        return self.group("repr", [self.write(described.type_name), self.write(described.text)])


def write_call(name: str, arguments: Iterable[object], keywords: dict[str, object], limit: int) -> bytes:
    writer = Writer(limit)
    pairs = chain.from_iterable(keywords.items())
    return writer.finish(
        writer.write(name),
        writer.group("", map(writer.write, arguments)),
        writer.group("dict", map(writer.write, pairs)),
    )


def write_last_value(value: object, is_displayed: bool, limit: int) -> bytes:
    """With its display. One that is too large goes as that."""
    writer = Writer(limit)
    text = None
    try:
        text = writer.write(value)
    except ValueError:
        if writer.weight <= limit:
            raise
    is_displayed = is_displayed and value is not None
    display = ""
    if is_displayed or text is None:
        display = display_of(value) if writer.whole_repr is None else cut(writer.whole_repr)
    writer.limit = sys.maxsize
    if text is None:
        writer.attachments.clear()
        text = writer.write_repr(Repr(cut(type(value).__name__), display))
    return writer.finish(text, writer.write(display if is_displayed else None))


GROUPS: dict[str, Callable[[Any], object]] = {
    "$tuple": tuple,
    "$set": set,
    "$frozenset": frozenset,
    "$dict": lambda parts: dict(zip(parts[::2], parts[1::2], strict=True)),
    "$int": lambda parts: int(parts[0], 16),
    "$object": lambda parts: put_together(*parts),
    "$repr": lambda parts: Repr(*parts),
}
ATTACHED: dict[str, Callable[[memoryview], object]] = {
    "$text": lambda view: str(view, "utf-8", "surrogatepass"),
    "$bytes": bytes,
    "$ints": lambda view: view.cast("q").tolist(),
    "$floats": lambda view: view.cast("d").tolist(),
}


def read(message: bytes) -> Any:
    """It is the caller's, and so is trusted."""
    rest = memoryview(message)
    end = len(message) - TEXT_SIZE.size
    text = str(rest[end - TEXT_SIZE.unpack_from(message, end)[0] : end], "utf-8", "surrogatepass")

    def build(record: dict[str, Any]) -> object:
        nonlocal rest
        tag = next(iter(record), "")
        if tag in ATTACHED:
            attached, rest = rest[: record[tag]], rest[record[tag] :]
            return ATTACHED[tag](attached)
        return GROUPS[tag](record[tag]) if tag in GROUPS else record

    return JSONDecoder(object_hook=build, strict=False).decode(text)
