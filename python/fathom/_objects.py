"""The values that cross as {"$object": [kind, part, ...]}. lib/internal/_fathom_session/values.py lists them.

A program chooses the parts, so each kind checks their types, and only the classes named here are ever built.
"""

import dataclasses
import datetime
import re
from collections.abc import Callable, Iterable
from decimal import Decimal
from fractions import Fraction
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo

MOST_FRACTION_BITS = 1 << 16
ZONE_KEY = re.compile(r"[A-Za-z][\w+-]{0,30}(/[\w+-]{1,30}){0,2}", re.ASCII)
MICROSECOND = datetime.timedelta(microseconds=1)


class Record:
    """A dataclass or a named tuple that has crossed. Its fields are attributes, and a named tuple is a tuple too."""

    type_name: str

    def __init__(self, type_name: str, /, **fields: Any) -> None:
        # A program names the fields, and must not hide a method that the caller or its libraries look for.
        shown = {name: value for name, value in fields.items() if not name.startswith("_")}
        vars(self).update(shown, type_name=type_name, _values=fields)

    @property
    def _fields(self) -> tuple[str, ...]:
        return tuple(vars(self)["_values"])

    def _asdict(self) -> dict[str, Any]:
        return dict(vars(self)["_values"])

    def __getattr__(self, name: str) -> Any:
        fields = vars(self).get("_values", {})
        if name.startswith("__") or name not in fields:
            raise AttributeError(f"{vars(self).get('type_name')!r} record has no field {name!r}")
        return fields[name]

    def __setattr__(self, name: str, value: Any) -> None:
        raise AttributeError("a record cannot be changed")

    def __eq__(self, other: object) -> bool:
        if type(other) is not Record:
            return NotImplemented
        return (self.type_name, self._asdict()) == (other.type_name, other._asdict())

    def __hash__(self) -> int:
        return hash((self.type_name, *self._asdict().values()))

    def __repr__(self) -> str:
        return f"{self.type_name}({', '.join(f'{name}={value!r}' for name, value in self._asdict().items())})"

    def __reduce__(self) -> tuple[Any, ...]:
        return make_record, take_apart(self) or ()


class TupleRecord(Record, tuple[Any, ...]):
    __eq__ = tuple.__eq__
    __hash__ = tuple.__hash__

    def __new__(cls, type_name: str, /, **fields: Any) -> "TupleRecord":
        return tuple.__new__(cls, fields.values())


def describe_zone(moment: datetime.time | datetime.datetime) -> tuple[int, str | None, str | None] | None:
    offset = moment.utcoffset()
    key = getattr(moment.tzinfo, "key", None)
    return None if offset is None else (offset // MICROSECOND, moment.tzname(), key if isinstance(key, str) else None)


def describe_record(value: object, name: str, fields: Iterable[tuple[str, Any]]) -> tuple[Any, ...]:
    return "named_tuple" if isinstance(value, tuple) else "record", name, *[part for field in fields for part in field]


def take_apart(value: Any) -> tuple[Any, ...] | None:
    """None for a value that is of none of these kinds."""
    kind = type(value)
    if isinstance(value, Record):
        return describe_record(value, value.type_name, value._asdict().items())
    if isinstance(value, tuple):
        names = getattr(kind, "_fields", None)
        is_named = isinstance(names, tuple) and len(names) == len(value)
        return describe_record(value, kind.__name__, zip(names or (), value, strict=True)) if is_named else None
    if isinstance(value, (datetime.datetime, datetime.time)):
        time = value.hour, value.minute, value.second, value.microsecond, value.fold, describe_zone(value)
        if isinstance(value, datetime.time):
            return "time", *time
        return "datetime", value.year, value.month, value.day, *time
    if isinstance(value, datetime.date):
        return "date", value.year, value.month, value.day
    if isinstance(value, datetime.timedelta):
        return "timedelta", value.days, value.seconds, value.microseconds
    if isinstance(value, Decimal):
        return "Decimal", str(Decimal(value))
    if isinstance(value, Fraction):
        return "Fraction", value.numerator, value.denominator
    if isinstance(value, complex):
        return "complex", value.real, value.imag
    if isinstance(value, UUID):
        return "UUID", value.hex
    if dataclasses.is_dataclass(kind):
        names = [field.name for field in dataclasses.fields(value)]
        return describe_record(value, kind.__name__, [(name, getattr(value, name, None)) for name in names])
    return None


def make_zone(zone: Any) -> datetime.tzinfo | None:
    if zone is None:
        return None
    microseconds, name, key = zone
    if key is not None and ZONE_KEY.fullmatch(key):
        try:
            return ZoneInfo(key)
        except (LookupError, ValueError, OSError):
            pass
    plain = datetime.timezone(int(microseconds) * MICROSECOND)
    return plain if name in (None, plain.tzname(None)) else datetime.timezone(plain.utcoffset(None), name)


def make_moment(make: Callable[..., object], *parts: Any) -> object:
    require_types(parts[:-1], int)
    return make(*parts[:-2], make_zone(parts[-1]), fold=parts[-2])


def make_fraction(numerator: int, denominator: int) -> Fraction:
    """Reducing one takes quadratic time."""
    if max(numerator.bit_length(), denominator.bit_length()) > MOST_FRACTION_BITS:
        raise ValueError
    return Fraction(numerator, denominator)


def make_record(kind: str, name: str, *parts: Any) -> Record:
    require_types((name, *parts[::2]), str)
    return (Record if kind == "record" else TupleRecord)(name, **dict(zip(parts[::2], parts[1::2], strict=True)))


def require_types(parts: Iterable[Any], kind: type) -> None:
    if any(type(part) is not kind for part in parts):
        raise TypeError


# Each with the type of all its parts.
MAKERS: dict[str, tuple[Callable[..., object], type]] = {
    "date": (datetime.date, int),
    "timedelta": (datetime.timedelta, int),
    "Decimal": (Decimal, str),
    "Fraction": (make_fraction, int),
    "complex": (complex, float),
    "UUID": (UUID, str),
}


def put_together(kind: str, *parts: Any) -> object:
    if kind in ("record", "named_tuple"):
        return make_record(kind, *parts)
    if kind in ("time", "datetime"):
        return make_moment(getattr(datetime, kind), *parts)
    make, part_type = MAKERS[kind]
    require_types(parts, part_type)
    return make(*parts)
