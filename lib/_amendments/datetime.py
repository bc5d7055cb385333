"""Gives the commonest errors of `datetime` the words of the C module that CPython uses in its place."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

WORDING = {
    "result out of range": "date value out of range",
    "cannot compare naive and aware datetimes": "can't compare offset-naive and offset-aware datetimes",
    "cannot compare naive and aware times": "can't compare offset-naive and offset-aware times",
    "cannot mix naive and timezone-aware time": "can't subtract offset-naive and offset-aware datetimes",
    "can't compare 'datetime' to 'date'": "can't compare datetime.datetime to datetime.date",
}


def reword(error: Exception) -> None:
    match error.args:
        case str(message), int(year) if message.startswith("year must be in"):
            error.args = (f"year {year} is out of range",)
        case str(message), int() if message.startswith("day must be in"):
            error.args = ("day is out of range for month",)
        case str(message), int() if " must be " in message:
            error.args = (message,)
        case (str(message),) if message in WORDING:
            error.args = (WORDING[message],)


def reworded(function: "Callable[..., object]") -> "Callable[..., object]":
    def call(*arguments: object, **keywords: object) -> object:
        try:
            return function(*arguments, **keywords)
        except (ValueError, TypeError, OverflowError) as error:
            reword(error)
            raise

    call.__name__, call.__qualname__, call.__doc__ = function.__name__, function.__qualname__, function.__doc__
    return call


def amend(module: "dict[str, Any]") -> None:
    for name in "_check_date_fields", "_check_time_fields", "_cmperror":
        module[name] = reworded(module[name])
    for owner, names in {
        "date": ["__add__", "__radd__"],
        "datetime": ["__add__", "__radd__", "__sub__", "_cmp"],
        "time": ["_cmp"],
    }.items():
        for name in names:
            setattr(module[owner], name, reworded(getattr(module[owner], name)))
