"""Calls a program's functions, and records what each returns. src/judging/calls.cpp is the other half.

A record is the value as tagged JSON, or "!" and the description of an exception.
"""

from __future__ import annotations

import sys
from sys import __excepthook__ as print_exception
from sys import getrecursionlimit, setrecursionlimit

from _fathom_trial.errors import describe_exception, list_sites
from _fathom_trial.lazy_imports import look_up
from _fathom_trial.structures import CLASS_NAMES, NoNode, annotated_structure, build, flatten, make_node_class
from _fathom_trial.values import DEEPEST_VALUE, SCALARS, read_plain, read_tagged, tag, write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType
    from typing import Any

    from _fathom_trial.engine import Engine

LEVELS_FOR_A_VALUE = 5 * DEEPEST_VALUE
get_digit_limit = getattr(sys, "get_int_max_str_digits", int)
set_digit_limit = getattr(sys, "set_int_max_str_digits", int)


def find(names: dict[str, Any], path: str) -> Any:
    """A class on the way to a method is instantiated."""
    first, *rest = path.split(".")
    if first not in names:
        raise NameError(f"name {first!r} is not defined")
    found = look_up(names, first)
    for name in rest:
        found = getattr(found() if isinstance(found, type) else found, name)
    return found


def read_arguments(text: str) -> Any:
    """It is "j" and plain JSON, or "t" and tagged JSON."""
    return (read_tagged if text[0] == "t" else read_plain)(text[1:])


def read_annotations(function: Any) -> Any:
    try:
        return function.__annotations__
    except Exception:
        if getattr(function, "__annotate__", None) is None:
            return {}
    # Only a reader evaluates them, so a right program may have `Optional[ListNode]` without importing `Optional`.
    annotationlib = __import__("annotationlib")
    try:
        return annotationlib.get_annotations(function, format=annotationlib.Format.STRING)
    except Exception:
        return {}


class Target:
    """What to call, and which of its arguments and its result are linked lists or trees."""

    def __init__(self, text: str, mentions_nodes: bool) -> None:
        settings = read_plain(text)
        self.text = text
        self.path: str = settings["call"]
        self.result_argument: int | str | None = settings.get("result_arg")
        self.is_made_set: bool = settings.get("is_made_set", False)
        self.is_abridged: bool = settings.get("is_abridged", False)
        # By position, by keyword, and for "return".
        self.structures: dict[int | str, str | None] = {}
        self.given = {index: each for index, each in enumerate(settings.get("arg_types", ())) if each is not None}
        self.given_result: str | None = settings.get("result_type")
        self.is_known = not mentions_nodes and not self.given

    def learn_structures(self, function: Any) -> None:
        self.is_known = True
        bound_count = 1 if hasattr(function, "__self__") else 0
        function = getattr(function, "__func__", function)
        function = getattr(function, "__wrapped__", function)
        try:
            annotations = read_annotations(function)
            parameters = function.__code__.co_varnames[bound_count : function.__code__.co_argcount]
        except AttributeError:
            annotations, parameters = {}, ()
        found: dict[int | str, str | None] = {name: annotated_structure(each) for name, each in annotations.items()}
        found.update({index: found.get(name) for index, name in enumerate(parameters)})
        found.update(self.given)  # type: ignore[arg-type]
        self.structures = {key: structure for key, structure in found.items() if structure}

    def call(self, names: dict[str, Any], arguments: list[Any], keywords: dict[str, Any]) -> Any:
        function = find(names, self.path)
        if not self.is_known:
            self.learn_structures(function)
        if structures := self.structures:
            arguments = [build(each, structures.get(index), names) for index, each in enumerate(arguments)]
            keywords = {name: build(each, structures.get(name), names) for name, each in keywords.items()}
        value = function(*arguments, **keywords)
        place = self.result_argument
        if place is not None:
            value = arguments[place] if isinstance(place, int) else keywords[place]
        structure = self.given_result or structures.get("return" if place is None else place)
        if structure is not None and structure != "plain":
            value = NoNode() if value is None else flatten(value, structure)
        return set(value) if self.is_made_set else value


class Calls:
    def __init__(self, settings: dict[str, Any], texts: list[str], module: ModuleType, engine: Engine) -> None:
        self.stops_on_exception: bool = settings["stops_on_exception"]
        self.texts = texts
        self.engine = engine
        self.names = vars(module)
        self.mentions_nodes = False
        self.names["__name__"] = "solution"
        sys.modules["solution"] = module

    def before_program(self) -> None:
        loaded, bound, *_, texts = self.engine.read_program()
        for name in CLASS_NAMES.values():
            if name in loaded and name not in bound and name not in self.names:
                self.names[name] = make_node_class(name)
            self.mentions_nodes |= name in loaded or name in bound or any(name in text for text in texts)

    def after_program(self) -> None:
        pass

    def run(self) -> bool:
        texts, record = self.texts, self.engine.record
        target = Target(texts[0], self.mentions_nodes)
        for index in range(0, len(texts), 3):
            if texts[index] != target.text:
                target = Target(texts[index], self.mentions_nodes)
            try:
                text = self.call(target, texts[index + 1], texts[index + 2])
            except Exception as error:
                if self.stops_on_exception or index + 3 == len(texts) or isinstance(error, MemoryError):
                    raise
                text = self.describe(error)
            record(text)
        return True

    def call(self, target: Target, arguments_text: str, keywords_text: str) -> str:
        digits = get_digit_limit()
        set_digit_limit(0)
        arguments = read_arguments(arguments_text)
        keywords = {} if keywords_text == "j{}" else read_arguments(keywords_text)
        set_digit_limit(digits)

        value = target.call(self.names, arguments, keywords)

        if target.is_abridged and (digest := self.engine.digest(value)):
            return write({"$digest": [digest]})
        digits, levels = get_digit_limit(), getrecursionlimit()
        is_deep = levels < LEVELS_FOR_A_VALUE
        try:
            set_digit_limit(0)
            if is_deep:
                setrecursionlimit(LEVELS_FOR_A_VALUE)
            return write(value if type(value) in SCALARS else tag(value))
        finally:
            set_digit_limit(digits)
            if is_deep:
                setrecursionlimit(levels)

    def describe(self, error: Exception) -> str:
        description = describe_exception(error, list_sites(error, self.engine))
        entry = error.__traceback__
        while entry is not None and self.engine.author_of(entry.tb_frame.f_code) == "referee":
            entry = entry.tb_next
        print_exception(type(error), error.with_traceback(entry), entry)
        return "!" + write(description)
