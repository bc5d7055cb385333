"""Plain data to and from the form of src/json/tagged_form.h, in the messages of src/sessions/wire_format.h.

What is decoded here may come from a program that has taken over its process. So before the JSON parser sees it, it is
checked for what could hurt that: depth, which overflows the C stack, and long numbers, which take quadratic time.
"""

import json
import math
import struct
import sys
import time
from array import array
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate, chain
from typing import Any

from ._channel import Broken
from ._errors import UsageError
from ._objects import put_together, take_apart

DEEPEST_VALUE = 100
DEEPEST_TEXT = 256  # a tagged container takes two levels
LONGEST_INLINE_TEXT = 255
LONGEST_NUMBER = 4300
SHORTEST_PACKED = 16
LARGEST_MESSAGE = 1 << 31
SECONDS_PER_FRACTION = 1e-5
TEXT_SIZE = struct.Struct("=I")


@dataclass(frozen=True)
class Repr:
    """A value that is not plain data, and so has crossed as its repr()."""

    type_name: str
    text: str

    def __str__(self) -> str:
        return self.text


class TooDeep(Exception):
    def __init__(self) -> None:
        self.containers: list[int] = []


class Encoder:
    """One message. An instance of a subclass of a built-in type counts as its contents."""

    __slots__ = ("attachments", "is_in_object", "room")

    def __init__(self) -> None:
        self.attachments: list[bytes] = []
        self.room = LARGEST_MESSAGE
        self.is_in_object = False

    def finish(self, text: str) -> bytes:
        encoded = text.encode("utf-8", "surrogatepass")
        self.spend(len(encoded))
        return b"".join([*self.attachments, encoded, TEXT_SIZE.pack(len(encoded))])

    def value(self, value: object, limit: int) -> str:
        """Raises UsageError for one that is cyclic, too deep, or larger than the limit."""
        self.room = limit
        try:
            text = self.write(value, DEEPEST_VALUE)
        except TooDeep as error:
            if len(set(error.containers)) < len(error.containers):
                raise UsageError("a cyclic value, which contains itself, cannot be sent") from None
            raise UsageError(f"a value that is nested more than {DEEPEST_VALUE} deep cannot be sent") from None
        self.room = LARGEST_MESSAGE
        return text

    def spend(self, size: int) -> None:
        self.room -= size
        if self.room < 0:
            raise UsageError("a value that is larger than the value limit cannot be sent")

    def text(self, text: str) -> str:
        if len(text) > LONGEST_INLINE_TEXT or '"' in text or "\\" in text:
            return self.attach("text", text.encode("utf-8", "surrogatepass"))
        self.room -= len(text)
        return f'"{text}"'

    def attach(self, tag: str, contents: bytes) -> str:
        self.spend(len(contents))
        self.attachments.append(contents)
        return f'{{"${tag}":{len(contents)}}}'

    def write(self, value: Any, levels: int) -> str:
        kind = type(value)
        if kind is str:
            return self.text(value)
        if kind is int:
            return str(value) if -(1 << 63) <= value < 1 << 63 else f'{{"$int":[{self.text(f"{value:x}")}]}}'
        if kind is float:
            return repr(value) if math.isfinite(value) else json.dumps(value)
        if value is None:
            return "null"
        if kind is bool:
            return "true" if value else "false"
        if kind is tuple or isinstance(value, (list, dict, set, frozenset)):
            return self.descend(value, value, self.write_container, levels)
        return self.write_unusual(value, levels)

    def descend(self, value: object, parts: Any, write: Callable[[Any, int], str], levels: int) -> str:
        try:
            if levels == 0:
                raise TooDeep
            self.spend(48 + 2 * len(parts))
            return write(parts, levels - 1)
        except TooDeep as error:
            error.containers.append(id(value))
            raise

    def write_object(self, parts: tuple[Any, ...], levels: int) -> str:
        return f'{{"$object":[{",".join([self.write(part, levels) for part in parts])}]}}'

    def write_container(self, value: Any, levels: int) -> str:
        items: Iterable[Any] = value
        if isinstance(value, list):
            if len(value) >= SHORTEST_PACKED and (packed := self.pack(value)):
                return packed
            opening, closing = "[", "]"
        elif isinstance(value, dict):
            opening, closing, items = '{"$dict":[', "]}", chain.from_iterable(value.items())
        else:
            tag = "tuple" if isinstance(value, tuple) else "set" if isinstance(value, set) else "frozenset"
            opening, closing = f'{{"${tag}":[', "]}"
        write = self.write
        return f"{opening}{','.join([write(item, levels) for item in items])}{closing}"

    def pack(self, items: list[Any]) -> str | None:
        kinds = set(map(type, items))
        if kinds == {float}:
            return self.attach("floats", array("d", items).tobytes())
        try:
            return self.attach("ints", array("q", items).tobytes()) if kinds == {int} else None
        except OverflowError:
            return None

    def write_unusual(self, value: object, levels: int) -> str:
        if isinstance(value, (bytes, bytearray)):
            return self.attach("bytes", bytes(value))
        if isinstance(value, str):
            return self.text(str.__str__(value))
        if isinstance(value, int):
            return self.write(int.__int__(value), 0)
        if isinstance(value, float):
            return self.write(float.__float__(value), 0)
        parts = None if isinstance(value, Repr) else take_apart(value)
        if parts is None and isinstance(value, tuple):
            return self.descend(value, value, self.write_container, levels)
        if parts is not None:
            # Records may link to each other in any way. Those that cannot be sent whole go as a repr.
            count, room, was_in_object = len(self.attachments), self.room, self.is_in_object
            try:
                self.is_in_object = True
                return self.descend(value, parts, self.write_object, levels)
            except TooDeep:
                if was_in_object:
                    raise
                del self.attachments[count:]
                self.room = room
            finally:
                self.is_in_object = was_in_object
        described = value if isinstance(value, Repr) else Repr(type(value).__name__, repr(value))
        return f'{{"$repr":[{self.text(described.type_name)},{self.text(described.text)}]}}'


class Tags:
    """Builds what the tags of one message stand for."""

    KEYS_PER_CHECK = 256

    def __init__(self, attachments: memoryview, message_size: int) -> None:
        self.attachments = attachments
        self.position = 0
        self.seconds_for_hashing = 1 + message_size / 10e6

    def build(self, record: dict[str, Any]) -> Any:
        if len(record) == 1:
            for tag in record:
                if tag in BUILDERS:
                    return BUILDERS[tag](self, record[tag])
        return record

    def take(self, size: int) -> memoryview:
        start = self.position
        self.position += size
        if not start <= self.position <= len(self.attachments):
            raise ValueError
        return self.attachments[start : self.position]

    def paced(self, keys: list[Any]) -> Iterator[Any]:
        """Keys can be chosen to collide, and a table of them then takes quadratic time to fill."""
        return iter(keys) if len(keys) <= 16 else chain.from_iterable(self.pieces(keys))

    def pieces(self, keys: list[Any]) -> Iterator[list[Any]]:
        for start in range(0, len(keys), self.KEYS_PER_CHECK):
            before = time.thread_time()
            yield keys[start : start + self.KEYS_PER_CHECK]
            self.seconds_for_hashing -= time.thread_time() - before
            if self.seconds_for_hashing < 0:
                raise Broken("sent a set or a dict whose keys are made to collide")

    def build_dict(self, items: list[Any]) -> dict[Any, Any]:
        return dict(zip(self.paced(items[::2]), items[1::2], strict=True))

    def build_object(self, parts: list[Any]) -> object:
        if parts[0] != "Fraction":
            return put_together(*parts)
        before = time.thread_time()
        fraction = put_together(*parts)
        self.seconds_for_hashing -= time.thread_time() - before - SECONDS_PER_FRACTION
        if self.seconds_for_hashing < 0:
            raise Broken("sent fractions that take too long to reduce")
        return fraction

    def build_repr(self, parts: list[Any]) -> Repr:
        if list(map(type, parts)) != [str, str]:
            raise ValueError
        return Repr(*parts)


BUILDERS: dict[str, Callable[[Tags, Any], Any]] = {
    "$tuple": lambda _, items: tuple(items),
    "$set": lambda tags, items: set(tags.paced(items)),
    "$frozenset": lambda tags, items: frozenset(tags.paced(items)),
    "$dict": Tags.build_dict,
    "$int": lambda _, parts: int(parts[0], 16),
    "$object": Tags.build_object,
    "$repr": Tags.build_repr,
    "$text": lambda tags, size: str(tags.take(size), "utf-8", "surrogatepass"),
    "$bytes": lambda tags, size: bytes(tags.take(size)),
    "$ints": lambda tags, size: tags.take(size).cast("q").tolist(),
    "$floats": lambda tags, size: tags.take(size).cast("d").tolist(),
}

parse_untagged = json.JSONDecoder(strict=False).raw_decode
# An opening bracket becomes 1, and a closing one -1.
BRACKETS_TO_STEPS = bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff")
ALL_BUT_STRUCTURE = bytes(set(range(256)) - set(b'[]{}"'))
DIGITS_TO_ZEROS = bytes.maketrans(b"123456789", b"0" * 9)


def has_long_number(text: bytes | bytearray) -> bool:
    return len(text) > LONGEST_NUMBER and b"0" * (LONGEST_NUMBER + 1) in text.translate(DIGITS_TO_ZEROS)


def refuse_danger(text: bytes | bytearray) -> None:
    # Without escapes, every second quote ends a string.
    if b"\\" in text:
        raise ValueError
    outside_strings = b"".join(
        text.translate(BRACKETS_TO_STEPS, ALL_BUT_STRUCTURE).replace(b'""', b"").split(b'"')[::2]
    )
    if max(accumulate(memoryview(outside_strings).cast("b")), default=0) > DEEPEST_TEXT:
        raise ValueError
    is_python_guarded = 0 < getattr(sys, "get_int_max_str_digits", int)() <= LONGEST_NUMBER
    if not is_python_guarded and has_long_number(text):
        raise ValueError


def decode(message: bytes | bytearray) -> Any:
    """Raises Broken for anything that the other side cannot have meant."""
    try:
        end = len(message) - TEXT_SIZE.size
        start = max(end - TEXT_SIZE.unpack_from(message, end)[0], 0)
        encoded = message[start:end]
        if len(encoded) > DEEPEST_TEXT:
            refuse_danger(encoded)
        text = encoded.decode("utf-8", "surrogatepass")
        if '{"$' not in text:
            return parse_untagged(text)[0]
        tags = Tags(memoryview(message)[:start], len(message))
        return json.JSONDecoder(object_hook=tags.build, strict=False).raw_decode(text)[0]
    except (ValueError, TypeError, LookupError, ArithmeticError, RecursionError, struct.error):
        raise Broken("sent a broken message") from None
