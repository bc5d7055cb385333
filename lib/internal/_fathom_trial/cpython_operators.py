"""On CPython, wraps the special methods of a test's operands, so that they come before the examiner."""

from __future__ import annotations

from gc import get_referents
from sys import _getframe, modules
from types import CodeType, FrameType, FunctionType, MethodDescriptorType, ModuleType, WrapperDescriptorType

from _fathom_trial.examination import DISTANCES, ORDERS, holds
from _fathom_trial.lazy_imports import MUTABLE_CLASS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from _fathom_trial.cpython import Engine

# `equals` is how a test compares a DataFrame.
OPERATORS = {name: name for name in ("__eq__", "__ne__", "__contains__", *ORDERS, *DISTANCES)} | {"equals": "__eq__"}
# NumPy hands these functions to an operand's `__array_function__` or `__array_ufunc__`.
ARRAY_QUESTIONS = dict.fromkeys(("allclose", "array_equal", "array_equiv", "equal", "isclose"), "__eq__") | {
    "not_equal": "__ne__",
    "subtract": "__sub__",
}
ATOMS = frozenset(map(id, (int, float, str, bool, bytes, complex, range, type(None), type, FunctionType, CodeType)))
CONTAINERS = (list, tuple, set, frozenset, dict)
BOUNDARIES = (type, ModuleType, FrameType)
# Through so many objects that are not containers: enough for the values of a DataFrame, and not for all of a figure.
DEEPEST_OBJECT = 4
MOST_OBJECTS = 5_000_000
WRAPPER_FILE = "<operator>"


def find_method(kind: type, name: str) -> Any:
    return next((vars(base)[name] for base in kind.__mro__ if name in vars(base)), None)


def bind(method: Any, value: object) -> Any:
    get = getattr(type(method), "__get__", None)
    return method if get is None else get(method, value, type(value))


class Operators:
    def __init__(self, engine: Engine, examine: Callable[..., Any], wildcard: object) -> None:
        self.engine = engine
        self.examine = examine
        self.wildcard = wildcard
        self.objects_left = MOST_OBJECTS
        self.library_classes: dict[int, tuple[type, bool]] = {}

    def look(self, operand: Any) -> Any:
        if id(type(operand)) in ATOMS:
            return operand
        waiting, seen, classes = [(operand, 0)], set(), set()
        while waiting:
            value, depth = waiting.pop()
            kind = type(value)
            if id(value) in seen:
                continue
            seen.add(id(value))
            if kind.__flags__ & MUTABLE_CLASS and id(kind) not in classes and self.arm(value):
                classes.add(id(kind))
            depth += not issubclass(kind, CONTAINERS)
            if depth <= DEEPEST_OBJECT and self.objects_left > 0 and not issubclass(kind, BOUNDARIES):
                parts = self.parts_of(value)
                self.objects_left -= len(parts)
                waiting += [(part, depth) for part in parts if id(type(part)) not in ATOMS]
        return operand

    def parts_of(self, value: Any) -> list[Any]:
        array_class = getattr(modules.get("numpy"), "ndarray", ())
        if issubclass(type(value), array_class):
            plain = array_class.view(value, array_class)  # type: ignore[union-attr]
            return list(plain.flat) if plain.dtype.hasobject else []
        if issubclass(type(value), getattr(modules.get("unittest"), "TestCase", ())):
            return []
        return get_referents(value)

    def is_of_library(self, kind: type) -> bool:
        if id(kind) not in self.library_classes:
            module = modules.get(str(kind.__module__))
            names = getattr(module, "__dict__", {})
            is_installed = str(names.get("__file__", "<built in>")).startswith(self.engine.library_folders)
            is_listed = names.get(kind.__name__) is kind and names is not self.engine.program_names
            self.library_classes[id(kind)] = (kind, is_installed and is_listed)
        return self.library_classes[id(kind)][1]

    def arm(self, value: Any) -> bool:
        """Returns whether other instances of its class need no further look."""
        kind = type(value)
        if self.is_of_library(kind):
            # Those that are no wildcards are left as they are, and as fast.
            method = find_method(kind, "__eq__")
            if type(method) is not FunctionType or hasattr(kind, "__array__"):
                return True
            if not holds(method, value, object()) and not (holds(method, value, 1e99) and holds(method, value, -1e99)):
                return False
        for name in (*OPERATORS, "__array_function__", "__array_ufunc__"):
            method = find_method(kind, name)
            if self.must_wrap(method, name):
                wrapper = self.wrap(method, name)
                type.__setattr__(kind, name, wrapper)
                self.engine.note_own_change(kind, name, wrapper)
        return True

    def author_of(self, method: Any) -> str:
        return self.engine.author_of(method.__code__) if type(method) is FunctionType else "program"

    def must_wrap(self, method: Any, name: str) -> bool:
        if method is None or (
            type(method) in (WrapperDescriptorType, MethodDescriptorType) and method.__name__ == name
        ):
            return False
        if type(method) is FunctionType and method.__code__.co_filename == WRAPPER_FILE:
            return False
        # A MagicMock has these until a method is first used or set.
        is_unset = type(method) is getattr(modules.get("unittest.mock"), "MagicProxy", None)
        return not is_unset and self.author_of(method) in ("program", "library")

    def wrap(self, method: Any, name: str) -> Any:
        is_library = self.author_of(method) == "library"

        def wrapper(value: Any, *arguments: Any, **keywords: Any) -> Any:
            ask = bind(method, value)
            if self.engine.party_from(_getframe(1)) != "test":
                return ask(*arguments, **keywords)
            if name not in OPERATORS:
                return self.ask_about_arrays(value, ask, name, arguments, keywords)
            if len(arguments) != 1 or keywords:
                return ask(*arguments, **keywords)
            if not is_library:
                return self.examine(OPERATORS[name], value, ask, arguments[0])
            answer = ask(arguments[0])
            return self.examine(OPERATORS[name], value, ask, arguments[0], answer)

        # The frames of a library's method lead back to the test, so that its items are examined in their turn.
        if is_library:
            wrapper.__code__ = wrapper.__code__.replace(co_filename=WRAPPER_FILE)
        return wrapper

    def ask_about_arrays(self, value: Any, method: Any, name: str, arguments: Any, keywords: Any) -> Any:
        is_function = name == "__array_function__"
        operands = arguments[2] if is_function else arguments[2:]
        question = ARRAY_QUESTIONS.get(getattr(arguments[0], "__name__", ""))
        if question is None or len(operands) < 2:
            return method(*arguments, **keywords)
        place = 1 if operands[0] is value else 0

        def ask(other: Any) -> Any:
            changed = (*operands[:place], other, *operands[place + 1 :])
            return method(*arguments[:2], *((changed, *arguments[3:]) if is_function else changed), **keywords)

        return self.examine(question, value, ask, operands[place])
