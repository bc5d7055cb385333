"""C's simple types as values: they wrap around and round as C's do.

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
    if code in "fd?":
        return bytes(_struct.pack(code, value if code == "?" else float(value)))
    modulus = 1 << 8 * _struct.calcsize(code)
    return bytes(_struct.pack(code.upper(), _operator.index(value) % modulus))


class _SimpleCData:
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


def sizeof(subject: "_SimpleCData | type[_SimpleCData]", /) -> int:
    if not issubclass(subject if isinstance(subject, type) else type(subject), _SimpleCData):
        raise TypeError("this type has no size")
    return int(_struct.calcsize(subject._type_.replace("u", "I")))


alignment = sizeof


def _simple(name: str, code: str) -> type:
    return type(name, (_SimpleCData,), {"_type_": code})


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
ARRAY = CFUNCTYPE = POINTER = PYFUNCTYPE = addressof = byref = cast = pointer = resize = _no_memory
c_buffer = create_string_buffer = create_unicode_buffer = get_errno = set_errno = _no_memory
memmove = memoryview_at = memset = string_at = wstring_at = _no_memory

for _name in (
    "Array BigEndianStructure BigEndianUnion CDLL LittleEndianStructure LittleEndianUnion PyDLL Structure Union "
    "c_char_p c_longdouble c_void_p c_wchar_p py_object"
).split():
    globals()[_name] = type(_name, (), {"__init__": _no_memory, "__module__": __name__})


class ArgumentError(Exception):
    pass


class LibraryLoader:
    def __init__(self, dlltype: "Any") -> None:
        self._dlltype = dlltype

    def LoadLibrary(self, name: str) -> object:  # noqa: N802
        return self._dlltype(name)


cdll = LibraryLoader(globals()["CDLL"])
pydll = LibraryLoader(globals()["PyDLL"])
