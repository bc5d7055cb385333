"""Values as they cross between a program's process and the supervisor.

src/json/tagged_form.h describes their form. The supervisor compares descriptions, so no `__eq__` of the program's has
a say.
"""

from __future__ import annotations

from _json import encode_basestring_ascii, make_encoder, make_scanner
from sys import modules

from _fathom_trial.structures import NoNode, flatten, structure_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

DEEPEST_VALUE = 100
SCALARS = frozenset((int, float, str, bool, type(None)))
COLLECTIONS: tuple[tuple[Any, str], ...] = ((tuple, "$tuple"), (set, "$set"), (frozenset, "$set"))


def make_reader(build: Callable[[dict[str, Any]], Any] | None) -> Callable[[str], Any]:
    """The `json` module is the program's to patch, and its native half is not."""

    class Settings:
        strict = True
        object_hook = staticmethod(build) if build else None
        object_pairs_hook = array_hook = None
        parse_float = parse_constant = float
        parse_int = int

    scan = make_scanner(Settings)  # type: ignore[arg-type]
    return lambda text: scan(text, 0)[0]


def untag(tagged: dict[str, Any]) -> Any:
    ((name, contents),) = tagged.items()
    return BUILDERS[name](contents)


read_plain = make_reader(None)
read_tagged = make_reader(untag)
encode = make_encoder(None, repr, encode_basestring_ascii, None, ":", ",", False, False, True)
BUILDERS: dict[str, Callable[[Any], Any]] = {
    "$tuple": tuple,
    "$set": set,
    "$dict": lambda parts: dict(zip(parts[::2], parts[1::2], strict=True)),
    "$repr": lambda _parts: object(),
    "$hex": lambda parts: bytes.fromhex(*parts),
    "$complex": lambda parts: complex(*parts),
    "$fraction": lambda forms: __import__("fractions").Fraction(forms[1]),
    "$decimal": lambda forms: __import__("decimal").Decimal(forms[1]),
    "$no_node": list,
    "$digest": lambda _parts: object(),
    "$json": lambda parts: read_plain(*parts),
}


def write(value: object) -> str:
    return "".join(encode(value, 0))


def is_library_instance(kind: type, module: str, name: str) -> bool:
    base = getattr(modules.get(module), name, None)
    return isinstance(base, type) and issubclass(kind, base)


def nearest_number(value: Any) -> int | float:
    try:
        return int(value) if value == int(value) else float(value)
    except (OverflowError, ValueError):
        return float("nan" if value != value else "inf" if value > 0 else "-inf")


def tag(value: Any, depth: int = 0) -> Any:
    kind = type(value)
    if kind in SCALARS or issubclass(kind, (int, float, str)):
        return value
    if depth == DEEPEST_VALUE:
        raise ValueError(f"the returned value is nested more than {DEEPEST_VALUE} deep")
    depth += 1
    if issubclass(kind, list):
        return [item if type(item) in SCALARS else tag(item, depth) for item in list.__iter__(value)]
    if issubclass(kind, dict):
        pairs = dict.items(value)
        return {"$dict": [part if type(part) in SCALARS else tag(part, depth) for pair in pairs for part in pair]}
    for base, name in COLLECTIONS:
        if issubclass(kind, base):
            return {name: [item if type(item) in SCALARS else tag(item, depth) for item in base.__iter__(value)]}
    return tag_rare(value, kind, depth)


def tag_rare(value: Any, kind: type, depth: int) -> Any:
    if issubclass(kind, (bytes, bytearray)):
        return {"$hex": [memoryview(value).hex()]}
    if issubclass(kind, complex):
        return {"$complex": [value.real, value.imag]}
    if is_library_instance(kind, "fractions", "Fraction"):
        return {"$fraction": [nearest_number(value), f"{value.numerator}/{value.denominator}"]}
    if is_library_instance(kind, "decimal", "Decimal"):
        return {"$decimal": [nearest_number(value), str(value)]}
    if is_library_instance(kind, "numpy", "generic") or is_library_instance(kind, "numpy", "ndarray"):
        return tag(value.tolist(), depth)
    if kind is NoNode:
        return {"$no_node": []}
    if structure := structure_of(kind.__name__):
        return tag(flatten(value, structure), depth)
    return {"$repr": [str(kind.__name__), ""]}
