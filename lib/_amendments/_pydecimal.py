"""Makes the decimal arithmetic that is written in Python behave as the C module that CPython uses in its place."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def amend(module: "dict[str, Any]") -> None:
    # A coefficient is kept as text, and may be far longer than sys.get_int_max_str_digits() allows.
    module["__unlimited_digits__"] = True
    signal = module["Context"]._raise_error

    def signal_condition(context: object, condition: type, _explanation: object = None, *operands: object) -> object:
        """The argument of a trapped signal is the list of its conditions."""
        return signal(context, condition, [condition], *operands)

    module["Context"]._raise_error = signal_condition
