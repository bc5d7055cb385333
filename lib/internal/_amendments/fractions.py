"""Puts the native shortcuts of `Fraction` in place."""

from _fathom_shortcuts import shortcut

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def amend(module: "dict[str, Any]") -> None:
    fraction = module["Fraction"]
    data = fraction, "_numerator", "_denominator"
    fraction.__new__ = staticmethod(shortcut("fractions.__new__", fraction.__new__, *data))
    for operation in "add radd sub rsub mul rmul truediv rtruediv neg abs eq lt le gt ge hash".split():
        name = f"__{operation}__"
        setattr(fraction, name, shortcut(f"fractions.{name}", getattr(fraction, name), *data))
