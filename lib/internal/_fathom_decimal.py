"""The cold half of `_decimal`: its signals, and the way to `_pydecimal` for what the native half leaves to it."""

from _collections_abc import MutableMapping
from collections import namedtuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

DecimalTuple = namedtuple("DecimalTuple", "sign digits exponent", module="decimal")


def _condition(name: str, *bases: type) -> type:
    return type(name, bases, {"__module__": "decimal"})


DecimalException = _condition("DecimalException", ArithmeticError)
InvalidOperation = _condition("InvalidOperation", DecimalException)
Subnormal = _condition("Subnormal", DecimalException)
Inexact = _condition("Inexact", DecimalException)
Rounded = _condition("Rounded", DecimalException)

# Each has the bit of its position, as in src/modules/decimal/arithmetic.h.
CONDITIONS = (
    InvalidOperation,
    _condition("ConversionSyntax", InvalidOperation),
    _condition("DivisionImpossible", InvalidOperation),
    _condition("DivisionUndefined", InvalidOperation, ZeroDivisionError),
    _condition("InvalidContext", InvalidOperation),
    _condition("FloatOperation", DecimalException, TypeError),
    _condition("DivisionByZero", DecimalException, ZeroDivisionError),
    _condition("Overflow", Inexact, Rounded),
    _condition("Underflow", Inexact, Rounded, Subnormal),
    Subnormal,
    Inexact,
    Rounded,
    _condition("Clamped", DecimalException),
)
BITS = {condition.__name__: 1 << position for position, condition in enumerate(CONDITIONS)}
# The first five conditions are one signal.
SIGNALS = {InvalidOperation: 0b11111} | {signal: BITS[signal.__name__] for signal in CONDITIONS[5:]}

SPEC_VERSION = "1.70"


def _deprecated_attribute(name: str) -> str:
    if name != "__version__":
        raise AttributeError(f"module 'decimal' has no attribute {name!r}")
    import warnings

    warnings.warn("'__version__' is deprecated and slated for removal in Python 3.20", DeprecationWarning, stacklevel=2)
    return SPEC_VERSION


EXPORTS = {each.__name__: each for each in (*CONDITIONS, DecimalException, DecimalTuple)} | {
    "HAVE_CONTEXTVAR": True,
    "HAVE_THREADS": True,
    "__doc__": "C decimal arithmetic module",
    "__getattr__": _deprecated_attribute,
    "__libmpdec_version__": "4.0.0",
    "SPEC_VERSION": SPEC_VERSION,
}


def _mask(signal: object) -> int:
    if isinstance(signal, type) and signal in SIGNALS:
        return SIGNALS[signal]
    raise KeyError(
        "valid values for signals are:\n  [InvalidOperation, FloatOperation, DivisionByZero,\n"
        "   Overflow, Underflow, Subnormal, Inexact, Rounded,\n   Clamped]"
    )


def _signals_in(bits: int) -> list[type]:
    return [signal for signal, mask in SIGNALS.items() if bits & mask]


class SignalDict(MutableMapping[type, bool]):
    """A view of a context's flags or traps."""

    __module__ = "abc"
    __slots__ = ("_attribute", "_context")

    def __init__(self, context: object = None, attribute: str = "") -> None:
        self._context = context
        self._attribute = attribute

    def _bits(self) -> int:
        if self._context is None:
            raise ValueError("invalid signal dict")
        bits: int = getattr(self._context, self._attribute)
        return bits

    def __getitem__(self, signal: type) -> bool:
        return bool(self._bits() & _mask(signal))

    def __setitem__(self, signal: type, is_set: object) -> None:
        mask = _mask(signal)
        added = mask if is_set else 0
        setattr(self._context, self._attribute, self._bits() & ~mask | added)

    def __delitem__(self, signal: type) -> None:
        raise ValueError("signal keys cannot be deleted")

    def __iter__(self) -> "Iterator[type]":
        return iter(self.copy())

    def __len__(self) -> int:
        return len(self.copy())

    def __repr__(self) -> str:
        return "{" + ", ".join(f"{signal}:{is_set}" for signal, is_set in self.items()) + "}"

    def copy(self) -> dict[type, bool]:
        bits = self._bits()
        return {signal: bool(bits & mask) for signal, mask in SIGNALS.items()}


def bits_of(signals: object, takes_list: bool) -> int:
    if takes_list and isinstance(signals, list):
        return sum({_mask(signal) for signal in signals})
    if not isinstance(signals, (dict, SignalDict)):
        raise TypeError("argument must be a signal dict")
    if set(signals) != set(SIGNALS):
        raise KeyError("invalid signal dict")
    return sum(mask for signal, mask in SIGNALS.items() if signals[signal])


def exception_for(trapped: int) -> object:
    return _signals_in(trapped)[0]([condition for condition in CONDITIONS if trapped & BITS[condition.__name__]])


def describe(context: "Any") -> str:
    order = "Clamped InvalidOperation DivisionByZero Inexact FloatOperation Overflow Rounded Subnormal Underflow"

    def names(bits: int) -> str:
        return ", ".join(sorted((signal.__name__ for signal in _signals_in(bits)), key=order.split().index))

    return (
        f"Context(prec={context.prec}, rounding={context.rounding}, Emin={context.Emin}, Emax={context.Emax}, "
        f"capitals={context.capitals}, clamp={context.clamp}, "
        f"flags=[{names(context._flag_bits)}], traps=[{names(context._trap_bits)}])"
    )


def _settings(context: "Any") -> tuple[object, ...]:
    return context.prec, context.rounding, context.Emin, context.Emax, context.capitals, context.clamp


def reduce(context: "Any") -> tuple[object, ...]:
    return type(context), (*_settings(context), _signals_in(context._flag_bits), _signals_in(context._trap_bits))


def format_in_locale(number: object, specification: str, conventions: object, context: object) -> object:
    """`Decimal.__format__` with its second argument, whose `grouping` is text as in C's `localeconv`."""
    if not isinstance(conventions, dict):
        raise TypeError("optional argument must be a dict")
    locale = {"decimal_point": ".", "thousands_sep": "", "grouping": ""} | conventions
    marks = locale["decimal_point"], locale["thousands_sep"]
    if not locale["grouping"].isascii() or not marks[0] or any(len(mark.encode()) > 4 for mark in marks):
        raise ValueError("invalid override dict")
    sizes = locale["grouping"].partition("\0")[0].encode()
    # The last size repeats, unless it is CHAR_MAX.
    locale["grouping"] = [*sizes] if not sizes or sizes[-1] == 127 else [*sizes, 0]
    library = __import__("_pydecimal")
    return library.Decimal(str(number)).__format__(
        specification, library._RecordingContext(*_settings(context)), locale
    )


def calculate(make: "Callable[[str], object]", context: object, name: str, operands: list[str]) -> tuple[object, int]:
    """The result of a method of `_pydecimal.Context`, with its numbers passed to `make`, and the conditions' bits."""
    library = __import__("_pydecimal")
    worker = library._RecordingContext(*_settings(context))
    numbers = [library.Decimal(operand) for operand in operands]
    result = getattr(worker, name)(*numbers)
    # The library does not hold a whole quotient to the limits of the exponent.
    if name == "divide_int" and numbers[1].is_finite():
        result = result._fix(worker)
    elif name == "divmod" and numbers[1].is_finite():
        result = result[0]._fix(worker), result[1]
    if isinstance(result, tuple):
        result = tuple(make(str(part)) for part in result)
    elif isinstance(result, library.Decimal):
        result = make(str(result))
    return result, sum(BITS[condition.__name__] for condition in worker.conditions())
