"""What a program sees of host functions: their signatures, their exceptions, and awaiting them."""

import _thread
import builtins

TYPE_CHECKING = False
if TYPE_CHECKING:
    from asyncio import Future
    from inspect import Signature
    from typing import Any


class Spelled:
    """A default or an annotation that has crossed only as text."""

    def __init__(self, text: str) -> None:
        self.text = text

    def __repr__(self) -> str:
        return self.text


def make_annotation(text: "str | None", empty: object) -> object:
    if text is None:
        return empty
    try:
        return eval(text, {})
    except Exception:
        return Spelled(text)


def make_signature(description: "Any") -> "Signature":
    """From [[name, kind, [default] or its text or None, annotation], ...] and the annotation of the result."""
    from inspect import Parameter, Signature

    anything: Any = [["args", 2, None, None], ["kwargs", 4, None, None]], None
    rows, result = description or anything
    parameters = [
        Parameter(
            name,
            kind,
            default=Parameter.empty if default is None else Spelled(default) if type(default) is str else default[0],
            annotation=make_annotation(annotation, Parameter.empty),
        )
        for name, kind, default, annotation in rows
    ]
    return Signature(parameters, return_annotation=make_annotation(result, Signature.empty))


BUILT_IN_CLASSES = {
    name: value for name, value in vars(builtins).items() if isinstance(value, type) and issubclass(value, Exception)
}
stand_ins: "dict[tuple[str, tuple[type, ...]], type]" = {}


def make_class(family: "list[tuple[str, list[str]]]") -> type:
    """The family is each class's name and those of its bases, ancestors first. A built-in one has none.

    A stand-in becomes a built-in name, so that `except` finds it, unless that would hide something.
    """
    known: dict[str, type] = {}
    made: type = Exception
    for name, base_names in family:
        bases = tuple(dict.fromkeys(known.get(base, Exception) for base in base_names))
        built_in = BUILT_IN_CLASSES.get(name)
        if not bases and built_in:
            made = known[name] = built_in
            continue
        key = name, bases
        if key not in stand_ins:
            stand_ins[key] = derive(name, bases or (Exception,), built_in)
        made = known[name] = stand_ins[key]
        if getattr(builtins, name, made) in stand_ins.values():
            setattr(builtins, name, made)
    return made


def derive(name: str, bases: "tuple[type, ...]", namesake: "type | None") -> type:
    """`except TimeoutError` should catch a library's own class of that name."""
    for each in ((namesake, *bases), (*bases, namesake)) if namesake else ():
        try:
            return type(name, each, {"__module__": "builtins"})
        except TypeError:
            pass
    return type(name, bases, {"__module__": "builtins"})


def make_exception(family: "Any", arguments: "list[Any]", message: str, attributes: "dict[str, Any]") -> object:
    try:
        error = make_class(family)(*arguments)
    except Exception:  # some classes insist on arguments that are not plain data
        error = make_class([(family[-1][0], ["Exception"])])(message)
    for name, value in attributes.items():
        try:
            setattr(error, name, value)
        except (AttributeError, TypeError):
            pass
    return error


waiting: "dict[int, Future[None]]" = {}


def wake(future: "Future[None]") -> None:
    if not future.done():
        future.set_result(None)


def announce_answers(function: "Any") -> None:
    while ticket := function._await_any_answer():
        if (future := waiting.pop(ticket, None)) and not future.get_loop().is_closed():
            future.get_loop().call_soon_threadsafe(wake, future)


def awaitable(function: "Any") -> "Any":
    async def call(*args: object, **kwargs: object) -> object:
        import asyncio

        ticket = function._new_ticket()
        future = waiting[ticket] = asyncio.get_running_loop().create_future()
        try:
            if function._start(ticket, *args, **kwargs):
                _thread.start_new_thread(announce_answers, (function,))
            await future
            return function._take_answer(ticket)
        finally:
            waiting.pop(ticket, None)
            function._cancel(ticket)

    call.__name__, call.__qualname__, call.__doc__ = function.__name__, function.__qualname__, function.__doc__
    vars(call)["__wrapped__"] = function
    return call
