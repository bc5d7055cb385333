"""Fits the decimal arithmetic that is written in Python to be the fallback of the native `_decimal`."""

from _fathom_digits import unlimited_int, unlimited_str

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def is_instance(value: object, kind: "Any") -> bool:
    if isinstance(kind, tuple):
        return any(is_instance(value, each) for each in kind)
    return isinstance(value, int if kind is unlimited_int else str if kind is unlimited_str else kind)


def amend(module: "dict[str, Any]") -> None:
    # A coefficient is kept as text, and may be far longer than sys.get_int_max_str_digits() allows.
    module.update(int=unlimited_int, str=unlimited_str, isinstance=is_instance)
    base = module["Context"]
    if not {"_shallow_copy", "_raise_error"} <= vars(base).keys():
        raise ImportError("_pydecimal.Context lacks the methods that Fathom overrides")
    nothing = dict.fromkeys(module["_signals"], 0)

    class RecordingContext(base):  # type: ignore[misc, valid-type]
        """Traps nothing, and tells the kinds of invalid operation apart. Its settings are not checked."""

        __setattr__ = object.__setattr__

        def __init__(self, *settings: object) -> None:
            self.prec, self.rounding, self.Emin, self.Emax, self.capitals, self.clamp = settings
            self.flags: dict[type, int] = nothing.copy()
            self.traps = nothing
            self._ignored_flags: list[type] = []

        def _shallow_copy(self) -> "RecordingContext":
            copy = RecordingContext(self.prec, self.rounding, self.Emin, self.Emax, self.capitals, self.clamp)
            copy.flags = self.flags
            return copy

        def _raise_error(self, condition: type, _explanation: object = None, *operands: object) -> object:
            self.flags[condition] = 1
            return condition().handle(self, *operands)

        def conditions(self) -> list[type]:
            return [condition for condition, is_met in self.flags.items() if is_met]

    module["_RecordingContext"] = RecordingContext
