"""CPython's format for plain values. Code objects are refused both ways: a program can never supply bytecode."""

import builtins as _builtins

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection
    from typing import Any, BinaryIO

version = 6

_DEEPEST = 2000
_DIGIT_BITS = 15
# Set in a type code when later values may refer back to this one.
_REMEMBER = 0x80
_SINGLETONS = {"N": None, "F": False, "T": True, "S": StopIteration, ".": Ellipsis}
_COLLECTIONS: "dict[type, bytes]" = {tuple: b"(", list: b"[", set: b"<", frozenset: b">"}
_FROZEN_DICT = vars(_builtins)["frozendict"]
_END = object()


def _int32(number: int) -> bytes:
    return number.to_bytes(4, "little", signed=True)


def _encode_int(number: int) -> bytes:
    if -(2**31) <= number < 2**31:
        return b"i" + _int32(number)
    bits = f"{abs(number):b}"
    digits = [int(bits[max(end - _DIGIT_BITS, 0) : end], 2) for end in range(len(bits), 0, -_DIGIT_BITS)]
    count = len(digits) if number > 0 else -len(digits)
    return b"l" + _int32(count) + b"".join(digit.to_bytes(2, "little") for digit in digits)


def _encode_atom(value: "Any", allow_code: bool) -> bytes:
    from _struct import pack

    kind = type(value)
    if kind is type(_int32.__code__) and not allow_code:
        raise ValueError("marshalling code objects is disallowed")
    if kind is int:
        return _encode_int(value)
    if kind is float:
        return b"g" + pack("<d", value)
    if kind is complex:
        return b"y" + pack("<dd", value.real, value.imag)
    try:
        data = value.encode("utf-8", "surrogatepass") if kind is str else bytes(memoryview(value))
    except TypeError:
        raise ValueError("unmarshallable object") from None
    return (b"u" if kind is str else b"s") + _int32(len(data)) + data


def dumps(value: object, version: int = version, /, *, allow_code: bool = True) -> bytes:
    output = bytearray()
    # From a value's identity to its number. The root keeps every value alive.
    numbers: dict[int, int] = {}
    pending: list[tuple[Any, int]] = [(value, 1)]
    while pending:
        item, depth = pending.pop()
        if depth > _DEEPEST:
            raise ValueError("object too deeply nested to marshal")
        if item is _END:
            output += b"0"
        elif code := next((code for code, singleton in _SINGLETONS.items() if item is singleton), None):
            output += code.encode()
        elif id(item) in numbers:
            output += b"r" + _int32(numbers[id(item)])
        else:
            start = len(output)
            members: list[object] = []
            if type(item) is dict or (type(item) is _FROZEN_DICT and version >= 6):
                output += b"{" if type(item) is dict else b"}"
                members = [*(part for pair in item.items() for part in pair), _END]
            elif type(item) is slice and version >= 5:
                output += b":"
                members = [item.start, item.stop, item.step]
            elif type(item) in _COLLECTIONS:
                output += _COLLECTIONS[type(item)] + _int32(len(item))
                members = list(item)
            else:
                output += _encode_atom(item, allow_code)
            pending.extend((member, depth + 1) for member in reversed(members))
            if version >= 3 and type(item) not in (int, float):
                output[start] |= _REMEMBER
                numbers[id(item)] = len(numbers)
    return bytes(output)


class _Reader:
    def __init__(self, read: "Callable[[int], bytes]", allow_code: bool) -> None:
        self.read = read
        self.allow_code = allow_code
        self.remembered: list[object] = []

    def take(self, size: int) -> bytes:
        if size < 0:
            raise ValueError("bad marshal data (size out of range)")
        data = self.read(size)
        if len(data) != size:
            raise EOFError("marshal data too short")
        return data

    def number(self, size: int = 4) -> int:
        return int.from_bytes(self.take(size), "little", signed=size > 2)

    def big_number(self) -> int:
        count = self.number()
        digits = [self.number(2) for _ in range(abs(count))]
        if digits and (digits[-1] == 0 or max(digits) >> _DIGIT_BITS):
            raise ValueError("bad marshal data (digit out of range in long)")
        magnitude = int("0" + "".join(f"{digit:0{_DIGIT_BITS}b}" for digit in reversed(digits)), 2)
        return -magnitude if count < 0 else magnitude

    def real(self, is_binary: bool) -> float:
        from _struct import unpack

        return float(unpack("<d", self.take(8))[0] if is_binary else self.take(self.number(1)))

    def atom(self, code: str) -> object:
        if code in "iI":
            return self.number(4 if code == "i" else 8)
        if code == "l":
            return self.big_number()
        if code in "fg":
            return self.real(code == "g")
        if code in "xy":
            return complex(self.real(code == "y"), self.real(code == "y"))
        if code in "sutaAzZ":
            data = self.take(self.number(1 if code in "zZ" else 4))
            return data if code == "s" else data.decode("utf-8", "surrogatepass")
        if code == "c" and not self.allow_code:
            raise ValueError("unmarshalling code objects is disallowed")
        raise ValueError("Fathom cannot load code objects" if code == "c" else "bad marshal data (unknown type code)")

    def required_value(self) -> object:
        value = self.value()
        if value is _END:
            raise TypeError("NULL object in marshal data for object")
        return value

    def members(self, code: str) -> "Collection[object]":
        count = self.number(1 if code == ")" else 4)
        if count < 0:
            raise ValueError("bad marshal data (size out of range)")
        return [self.required_value() for _ in range(count)]

    def pairs(self) -> list[tuple[object, object]]:
        pairs = []
        while (key := self.value()) is not _END:
            pairs.append((key, self.required_value()))
        return pairs

    def value(self) -> object:
        first = self.read(1)
        if not first:
            raise EOFError("EOF read where object expected")
        code = chr(first[0] & ~_REMEMBER)
        if code == "0" or code in _SINGLETONS:
            return _SINGLETONS.get(code, _END)
        if code == "r":
            number = self.number()
            if not 0 <= number < len(self.remembered) or self.remembered[number] is _END:
                raise ValueError("bad marshal data (invalid reference)")
            return self.remembered[number]
        # A mutable collection is remembered before its members are read, as they may refer to it.
        value: Any = [] if code == "[" else {} if code == "{" else _END
        slots = self.remembered if first[0] & _REMEMBER else []
        slot = len(slots)
        slots.append(value)
        if code == "[":
            value.extend(self.members(code))
        elif code == "{":
            value.update(self.pairs())
        elif code == "}":
            value = _FROZEN_DICT(self.pairs())
        elif code == ":":
            value = slice(self.required_value(), self.required_value(), self.required_value())
        elif code in "()<>":
            value = (set if code == "<" else frozenset if code == ">" else tuple)(self.members(code))
        else:
            value = self.atom(code)
        slots[slot] = value
        return value


def dump(value: object, file: "BinaryIO", version: int = version, /, *, allow_code: bool = True) -> int:
    return file.write(dumps(value, version, allow_code=allow_code))


def load(file: "BinaryIO", /, *, allow_code: bool = True) -> object:
    try:
        return _Reader(file.read, allow_code).required_value()
    except RecursionError:
        raise ValueError("recursion limit exceeded") from None


def loads(data: bytes, /, *, allow_code: bool = True) -> object:
    from _io import BytesIO

    return load(BytesIO(memoryview(data)), allow_code=allow_code)
