"""C's simple types and their arrays, as values: they wrap around and round as C's do.

Whatever would reach memory or foreign code exists, so that a test can mock it, and refuses when it is called.
"""

import _operator
import _struct

from _fathom_refusal import refusing as _refusing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

# mypy: disable-error-code="import-not-found, import-untyped"


def _store_character(code: str, value: "Any") -> bytes:
    if code == "u":
        if not isinstance(value, str):
            raise TypeError(f"unicode string expected instead of {type(value).__name__} instance")
        if len(value) != 1:
            raise TypeError("one character unicode string expected")
        return bytes(_struct.pack("I", ord(value)))
    if isinstance(value, bytes | bytearray) and len(value) == 1:
        return bytes(value)
    if isinstance(value, int) and 0 <= value < 256:
        return bytes([value])
    raise TypeError("one character bytes, bytearray or integer expected")


def _store(code: str, value: "Any") -> bytes:
    if code in "cu":
        return _store_character(code, value)
    if code in "fd" and not hasattr(value, "__float__") and not hasattr(value, "__index__"):
        raise TypeError(f"must be real number, not {type(value).__name__}")
    if code == "f" and abs(number := float(value)) >= 2.0**128 - 2.0**103:  # C rounds these to infinity
        return bytes(_struct.pack(code, number * float("inf")))
    if code in "fd?":
        return bytes(_struct.pack(code, value if code == "?" else float(value)))
    modulus = 1 << 8 * _struct.calcsize(code)
    return bytes(_struct.pack(code.upper(), _operator.index(value) % modulus))


class _DataType(type):
    def __mul__(cls, length: int) -> type:
        if (length := _operator.index(length)) < 0:
            raise ValueError(f"Array length must be >= 0, not {length}")
        if (cls, length) not in _array_types:
            base = {c_char: _Characters, c_wchar: _WideCharacters}.get(cls, Array)
            facts = {"_type_": cls, "_length_": length}
            _array_types[cls, length] = _DataType(f"{cls.__name__}_Array_{length}", (base,), facts)
        return _array_types[cls, length]

    __rmul__ = __mul__


_array_types: dict[tuple[type, int], type] = {}


class _SimpleCData(metaclass=_DataType):
    _type_: str  # its code in `struct`, or "u" for a wide character

    def __init__(self, *value: object) -> None:
        if len(value) > 1:
            raise TypeError(f"__init__ expected at most 1 argument, got {len(value)}")
        self._bytes = _store(self._type_, *value) if value else bytes(sizeof(self))

    @property
    def value(self) -> "Any":
        if self._type_ == "u":
            return chr(*_struct.unpack("I", self._bytes))
        return _struct.unpack(self._type_, self._bytes)[0]

    @value.setter
    def value(self, value: object) -> None:
        self._bytes = _store(self._type_, value)

    def __bool__(self) -> bool:
        return any(self._bytes)

    def __bytes__(self) -> bytes:
        return self._bytes

    def __hash__(self) -> "NoReturn":
        raise TypeError("unhashable type")

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.value!r})"


class py_object(_SimpleCData):  # noqa: N801
    _type_ = "P"
    __class_getitem__ = classmethod(type(list[int]))  # type: ignore[var-annotated]

    def __init__(self, *value: object) -> None:
        self._held = value

    @property
    def value(self) -> "Any":
        if not self._held:
            raise ValueError("PyObject is NULL")
        return self._held[0]

    @value.setter
    def value(self, value: object) -> None:
        self._held = (value,)

    def __bool__(self) -> bool:
        return bool(self._held)

    def __repr__(self) -> str:
        return f"py_object({self.value!r})" if self._held else "py_object(<NULL>)"


class Array(metaclass=_DataType):
    _type_: "Any"
    _length_: int

    def __init__(self, *values: object) -> None:
        if issubclass(self._type_, _SimpleCData):
            self._items = [self._type_()] * self._length_  # an item is replaced, and never changed
        else:
            self._items = [self._type_() for _ in range(self._length_)]
        for index, value in enumerate(values):
            self[index] = value

    def __len__(self) -> int:
        return self._length_

    def _place(self, index: int) -> int:
        if not -self._length_ <= _operator.index(index) < self._length_:
            raise IndexError("invalid index")
        return index

    def _gather(self, values: "list[Any]") -> "Any":
        return values

    def __getitem__(self, key: "int | slice") -> "Any":
        if isinstance(key, slice):
            return self._gather([self[index] for index in range(self._length_)[key]])
        item = self._items[self._place(key)]
        return item.value if isinstance(item, _SimpleCData) else item

    def __setitem__(self, key: "int | slice", value: "Any") -> None:
        if isinstance(key, slice):
            places = range(self._length_)[key]
            if len(places) != len(value):
                raise ValueError("Can only assign sequence of same size")
            for index, each in zip(places, value, strict=True):
                self[index] = each
        elif issubclass(self._type_, _SimpleCData):
            self._items[self._place(key)] = self._type_(value.value if isinstance(value, self._type_) else value)
        else:
            self._items[self._place(key)][:] = value

    def __bytes__(self) -> bytes:
        return b"".join(map(bytes, self._items))


class _Text(Array):
    _end: "Any"

    def _gather(self, values: "list[Any]") -> "Any":
        return self._end[:0].join(values)

    @property
    def value(self) -> "Any":
        return self[:].partition(self._end)[0]

    @value.setter
    def value(self, text: "Any") -> None:
        if len(text) > self._length_:
            raise ValueError("string too long" if isinstance(text, str) else "byte string too long")
        self[: len(text) + 1] = (text + self._end)[: self._length_]


class _Characters(_Text):
    _end = b"\0"
    raw = property(bytes)


class _WideCharacters(_Text):
    _end = "\0"


def ARRAY(typ: "Any", len: int) -> "Any":  # noqa: A002, N802
    return typ * len


def _create_buffer(kind: "Any", initial: "Any", size: int | None) -> "Any":
    if isinstance(initial, int):
        return (kind * initial)()
    if not isinstance(initial, bytes if kind is c_char else str):
        raise TypeError(initial)
    buffer = (kind * (len(initial) + 1 if size is None else size))()
    buffer.value = initial
    return buffer


def create_string_buffer(init: bytes | int, size: int | None = None) -> "Any":
    return _create_buffer(c_char, init, size)


def create_unicode_buffer(init: str | int, size: int | None = None) -> "Any":
    return _create_buffer(c_wchar, init, size)


c_buffer = create_string_buffer


def alignment(subject: "Any", /) -> int:
    if not hasattr(subject, "_type_"):
        if isinstance(subject, _DataType):
            _no_memory()
        raise TypeError("this type has no size")
    code = subject._type_
    return int(_struct.calcsize(code.replace("u", "I"))) if isinstance(code, str) else alignment(code)


def sizeof(subject: "Any", /) -> int:
    return subject._length_ * sizeof(subject._type_) if hasattr(subject, "_length_") else alignment(subject)


def _simple(name: str, code: str) -> type:
    return _DataType(name, (_SimpleCData,), {"_type_": code})


c_bool = _simple("c_bool", "?")
c_char = _simple("c_char", "c")
c_wchar = _simple("c_wchar", "u")
c_float = _simple("c_float", "f")
c_double = _simple("c_double", "d")
c_int8 = c_byte = _simple("c_byte", "b")
c_uint8 = c_ubyte = _simple("c_ubyte", "B")
c_int16 = c_short = _simple("c_short", "h")
c_uint16 = c_ushort = _simple("c_ushort", "H")
c_int32 = c_int = _simple("c_int", "i")
c_uint32 = c_uint = _simple("c_uint", "I")
c_int64 = c_ssize_t = c_time_t = c_longlong = c_long = _simple("c_long", "l")
c_uint64 = c_size_t = c_ulonglong = c_ulong = _simple("c_ulong", "L")

RTLD_LOCAL, RTLD_GLOBAL, DEFAULT_MODE = 0, 256, 0

_no_memory = _refusing("reach raw memory or foreign code", is_on_cpython=True)
CFUNCTYPE = POINTER = PYFUNCTYPE = addressof = byref = cast = pointer = resize = _no_memory
get_errno = set_errno = _no_memory
memmove = memoryview_at = memset = string_at = wstring_at = _no_memory

for _name in (
    "BigEndianStructure BigEndianUnion CDLL LittleEndianStructure LittleEndianUnion PyDLL Structure Union "
    "c_char_p c_longdouble c_void_p c_wchar_p"
).split():
    globals()[_name] = _DataType(_name, (), {"__init__": _no_memory, "__module__": __name__})


class ArgumentError(Exception):
    pass


class LibraryLoader:
    def __init__(self, dlltype: "Any") -> None:
        self._dlltype = dlltype

    def LoadLibrary(self, name: str) -> object:  # noqa: N802
        return self._dlltype(name)


cdll = LibraryLoader(globals()["CDLL"])
pydll = LibraryLoader(globals()["PyDLL"])
