"""Describes host functions and their exceptions to a session, whose half is lib/internal/_fathom_session/tools.py."""

import builtins
import functools
import inspect
import keyword
from collections.abc import Callable, Mapping
from typing import Any

from ._errors import UsageError

Functions = Mapping[str, Callable[..., Any]]

SIMPLE_TYPES = (type(None), bool, int, float, str, bytes)


class Awaitable:
    def __init__(self, function: Callable[..., Any]) -> None:
        if not callable(function):
            raise TypeError(f"awaitable() needs a function, not {type(function).__name__}")
        functools.update_wrapper(self, function, updated=())
        self.function = function

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.function(*args, **kwargs)


def awaitable(function: Callable[..., Any]) -> Callable[..., Any]:
    """Marks a host function, plain or async, as one that the program awaits. Calls of it can then run together."""
    return Awaitable(function)


def check_name(name: object, role: str, may_have_dots: bool = False) -> None:
    parts = name.split(".") if may_have_dots and isinstance(name, str) else [name]
    if not all(isinstance(part, str) and part.isidentifier() and not keyword.iskeyword(part) for part in parts):
        raise UsageError(f"the name of {role} must be an identifier, not {name!r}")


def is_built_in(kind: type) -> bool:
    return vars(builtins).get(kind.__name__) is kind


def describe_family(kind: type) -> list[Any]:
    """Each class's name and those of its bases, ancestors first. A built-in one has none."""
    return [
        [each.__name__, [] if is_built_in(each) else [base.__name__ for base in each.__bases__ if is_error(base)]]
        for each in reversed(kind.__mro__)
        if is_error(each)
    ]


def is_error(kind: object) -> bool:
    return isinstance(kind, type) and issubclass(kind, Exception)


def is_plain(value: object, levels: int = 8) -> bool:
    """What else an exception holds, such as a connection, is not for a program to see even as a repr."""
    if isinstance(value, (list, tuple, set, frozenset, dict)):
        parts = [*value, *value.values()] if isinstance(value, dict) else value
        return levels > 0 and all(is_plain(part, levels - 1) for part in parts)
    return isinstance(value, SIMPLE_TYPES) or type(value).__module__ in ("datetime", "decimal", "fractions", "uuid")


def describe_exception(error: Exception) -> list[Any]:
    """The program gets a class of the same name and the same bases, with the same message and plain attributes."""
    kind = type(error)
    base = next(each for each in kind.__mro__ if is_error(each) and is_built_in(each))
    describe: object = kind.__str__
    arguments = list(error.args) if describe is base.__str__ else [str(error)]
    if isinstance(error, OSError) and error.filename is not None:
        arguments = [error.errno, error.strerror, str(error.filename)]
    if not all(each is None or isinstance(each, (str, bytes, int, float, tuple, list, dict)) for each in arguments):
        arguments = [str(error)]
    attributes = {name: value for name, value in vars(error).items() if not name.startswith("_") and is_plain(value)}
    return [describe_family(kind), arguments, str(error), attributes]


def describe_annotation(annotation: object) -> str | None:
    if annotation is inspect.Signature.empty:
        return None
    return annotation if isinstance(annotation, str) else inspect.formatannotation(annotation)


def describe_default(default: object) -> object:
    """Only a number, a short text or the like is shown. Anything else may be the caller's secret, or huge."""
    if default is inspect.Parameter.empty:
        return None
    is_shown = type(default) in SIMPLE_TYPES or (type(default) is tuple and is_plain(default, 1))
    return [default] if is_shown and len(repr(default)) <= 200 else "..."


def describe_signature(function: Callable[..., Any]) -> list[Any] | None:
    try:
        signature = inspect.signature(function)
    except (TypeError, ValueError, NameError):
        return None
    rows = [
        [name, int(each.kind), describe_default(each.default), describe_annotation(each.annotation)]
        for name, each in signature.parameters.items()
    ]
    return [rows, describe_annotation(signature.return_annotation)]


def describe_function(name: str, function: Callable[..., Any]) -> list[Any]:
    if isinstance(function, type) and is_error(function):
        return [name, "class", describe_family(function)]
    inner = function.function if isinstance(function, Awaitable) else function
    documented = inner.func if isinstance(inner, functools.partial) and "__doc__" not in vars(inner) else inner
    docstring = documented.__doc__ if isinstance(documented.__doc__, str) else None
    return [name, "plain" if inner is function else "awaitable", docstring, describe_signature(inner)]
