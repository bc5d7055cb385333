"""The values that cross as {"$object": [kind, part, ...]}. python/fathom/_objects.py is the other half.

    date        year, month, day
    time        hour, minute, second, microsecond, fold, zone
    datetime    the parts of a date, and then those of a time
    timedelta   days, seconds, microseconds
    Decimal     its text
    Fraction    numerator, denominator
    complex     real, imaginary
    UUID        32 hexadecimal digits
    record, named_tuple     the class's name, and then each field's name and value

A zone is None, or [its offset in microseconds, its name or None, its key in the time zone database or None].
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

# The receiver reduces a fraction, which takes quadratic time.
MOST_FRACTION_BITS = 1 << 16


class Record:
    """A dataclass or a named tuple of the caller's."""

    type_name: str
    _values: "dict[str, Any]"

    def __getattr__(self, name: str) -> "Any":
        try:
            return vars(self)["_values"][name]
        except KeyError:
            raise AttributeError(f"{vars(self).get('type_name')!r} record has no field {name!r}") from None

    @property
    def _fields(self) -> tuple[str, ...]:
        return tuple(self._values)

    def _asdict(self) -> "dict[str, Any]":
        return {name: getattr(self, name) for name in self._values}

    def __repr__(self) -> str:
        return f"{self.type_name}({', '.join(f'{name}={value!r}' for name, value in self._asdict().items())})"


class DataRecord(Record):
    def __eq__(self, other: object) -> bool:
        return isinstance(other, DataRecord) and (self.type_name, self._asdict()) == (other.type_name, other._asdict())

    def __hash__(self) -> int:
        return hash((self.type_name, *self._asdict().values()))


class TupleRecord(Record, tuple):  # type: ignore[type-arg]
    pass


def describe_zone(moment: "Any") -> "tuple[int, str | None, str | None] | None":
    offset = moment.utcoffset()
    if offset is None:
        return None
    key = getattr(moment.tzinfo, "key", None)
    return offset // offset.resolution, moment.tzname(), key if isinstance(key, str) else None


def parts_of_date(value: "Any") -> "tuple[Any, ...]":
    return value.year, value.month, value.day


def parts_of_time(value: "Any") -> "tuple[Any, ...]":
    return value.hour, value.minute, value.second, value.microsecond, value.fold, describe_zone(value)


def parts_of_fraction(value: "Any") -> "tuple[int, int] | None":
    parts: tuple[int, int] = value.as_integer_ratio()
    return parts if max(part.bit_length() for part in parts) <= MOST_FRACTION_BITS else None


# By the module and the name of a class, so that nothing is imported to find out.
TAKERS: "dict[tuple[str, str], Callable[[Any], tuple[Any, ...] | None]]" = {
    ("datetime", "date"): parts_of_date,
    ("datetime", "time"): parts_of_time,
    ("datetime", "datetime"): lambda value: parts_of_date(value) + parts_of_time(value),
    ("datetime", "timedelta"): lambda value: (value.days, value.seconds, value.microseconds),
    ("decimal", "Decimal"): lambda value: (str(__import__("decimal").Decimal(value)),),
    ("fractions", "Fraction"): parts_of_fraction,
    ("builtins", "complex"): lambda value: (value.real, value.imag),
    ("uuid", "UUID"): lambda value: (value.hex,),
}


def describe_record(value: object, name: str, fields: "Iterable[tuple[str, Any]]") -> "tuple[Any, ...]":
    return "named_tuple" if isinstance(value, tuple) else "record", name, *[part for field in fields for part in field]


def take_apart(value: "Any") -> "tuple[Any, ...] | None":
    """None for a value that is of none of these kinds."""
    kind = type(value)
    try:
        if issubclass(kind, Record):
            return describe_record(value, value.type_name, value._asdict().items())
        if issubclass(kind, tuple):
            names = kind._fields  # type: ignore[attr-defined]
            is_sound = len(set(names)) == len(value) and all(type(name) is str for name in names)
            return describe_record(value, kind.__name__, zip(names, value, strict=True)) if is_sound else None
        for base in kind.__mro__:
            if taker := TAKERS.get((base.__module__, base.__name__)):
                parts = taker(value)
                return parts and (base.__name__, *parts)
        if hasattr(kind, "__dataclass_fields__"):
            names = [field.name for field in __import__("dataclasses").fields(value)]
            return describe_record(value, kind.__name__, [(name, getattr(value, name)) for name in names])
    except Exception:
        pass  # it only looks like one
    return None


def make_zone(zone: "Any") -> "Any":
    import datetime

    if zone is None:
        return None
    microseconds, name, key = zone
    if key is not None:
        try:
            return __import__("zoneinfo").ZoneInfo(key)
        except (LookupError, ValueError, OSError):
            pass
    offset = datetime.timedelta(microseconds=microseconds)
    plain = datetime.timezone(offset)
    return plain if name in (None, plain.tzname(None)) else datetime.timezone(offset, name)


def make_record(kind: str, name: str, *fields: "Any") -> Record:
    record = DataRecord() if kind == "record" else TupleRecord(fields[1::2])
    record._values = dict(zip(fields[::2], fields[1::2], strict=True))
    # Those that a tuple or a record has already would not reach __getattr__.
    vars(record).update({field: value for field, value in record._values.items() if not field.startswith("_")})
    record.type_name = name
    return record


def put_together(kind: str, *parts: "Any") -> "Any":
    if kind in ("record", "named_tuple"):
        return make_record(kind, *parts)
    if kind == "complex":
        return complex(*parts)
    (module,) = [module for module, name in TAKERS if name == kind]
    make = getattr(__import__(module), kind)
    if kind in ("time", "datetime"):
        return make(*parts[:-2], make_zone(parts[-1]), fold=parts[-2])
    return make(*parts)
