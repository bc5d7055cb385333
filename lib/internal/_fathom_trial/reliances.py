"""What a test relies on, and so the program may not change: the built-ins, `unittest`, and all that the test names in
the modules that it uses, with what that uses in turn."""

from __future__ import annotations

import builtins
from sys import modules, stdlib_module_names

from _fathom_trial.lazy_imports import MUTABLE_CLASS, resolved
from _fathom_trial.names import BUILTIN_NAMES, TRUSTED_MODULES, FunctionType, Names, is_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from _fathom_trial.engine import Reliance

ABSENT = object()
DEEPEST_CALL = 2
MethodType = type((lambda: None).__get__(0))
# Honest programs replace these, and no verdict hangs on them.
FREE_BUILTINS = ("print", "input", "help", "breakpoint", "_")
MODULE_FACTS = ("__spec__", "__loader__", "__doc__", "__name__", "__package__")
# Libraries swap the hooks in these as they work, so only the test's own use of them is guarded.
FREE_MODULES = ("sys", "warnings", "logging", "threading", "builtins")
FREE_HOOKS = (
    "stdin",
    "stdout",
    "stderr",
    "displayhook",
    "excepthook",
    "unraisablehook",
    "showwarning",
    "formatwarning",
)
UNITTEST_PARTS = ("", ".case", ".result", ".suite", ".loader", ".main", ".runner", ".util", ".async_case")
UNITTEST_OPTIONS = ("maxDiff", "longMessage", "_classSetupFailed", "_class_cleanups", "_top_level_dir", "__doc__")
NO_BUILTINS = dict.fromkeys(BUILTIN_NAMES.difference(MODULE_FACTS, FREE_BUILTINS), ABSENT)
# What a class must not gain, besides what it inherits.
NO_HOOKS = dict.fromkeys(
    "__getattr__ __bool__ __len__ __contains__ __iter__ __unittest_skip__ __unittest_expecting_failure__".split(),
    ABSENT,
)


def import_all(names: Iterable[str], own_modules: list[str]) -> dict[str, Any]:
    """Before the program can put something else in their places. One that fails will do so again for the test."""
    found = {}
    for name in sorted(names):
        if name.partition(".")[0] in own_modules:
            continue
        try:
            __import__(name)
        except Exception:
            continue
        while name in modules:
            found[name] = modules[name]
            name = name.rpartition(".")[0]
    return found


def import_for(test: Names, program: Names, own_modules: list[str]) -> dict[str, Any]:
    borrowed = [name for name in (*program.modules, *TRUSTED_MODULES) if name.partition(".")[0] in test.free]
    found = import_all([*test.modules, *(name for name in borrowed if name in stdlib_module_names)], own_modules)
    submodules = ["unittest.async_case"] if "IsolatedAsyncioTestCase" in test.attributes else []
    submodules += ["math"] if "math" in test.texts else []
    for member in test.members:
        package, _, name = member.rpartition(".")
        if package in found and "__path__" in vars(found[package]) and name not in vars(found[package]):
            submodules.append(member)
    return found | import_all(submodules, own_modules) if submodules else found


def is_fixture(value: object) -> bool:
    """Not the state of a library, which changes as it is used."""
    return callable(value) or is_module(value) or hasattr(type(value), "__get__")


class Reliances:
    """The lazy imports among them are made at once, since later the program could decide what they give."""

    def __init__(self, test: Names, attributes: set[str]) -> None:
        self.attributes = attributes.difference(MODULE_FACTS, FREE_HOOKS)
        self.by_identity: dict[int, Reliance] = {}
        self.seen: set[int] = set()
        kept = self.kept_in(vars(builtins), "builtins")
        kept.update(vars(builtins))
        for name in FREE_BUILTINS + MODULE_FACTS + (() if "open" in test.loaded else ("open",)):
            kept.pop(name, None)

    def kept_in(self, owner: object, name: str) -> dict[str, Any]:
        return self.by_identity.setdefault(id(owner), (owner, {}, name))[1]

    def is_new(self, value: object) -> bool:
        count = len(self.seen)
        self.seen.add(id(value))
        return len(self.seen) != count

    def add_module(self, module: Any) -> None:
        names = vars(module)
        if module is builtins or not self.is_new(module):
            return
        for name in self.attributes:
            value = resolved(names, name)
            if value is not None and (is_fixture(value) or type(value) is float):
                self.kept_in(names, names.get("__name__", "?"))[name] = value
                self.add_module(value) if is_module(value) else self.add_value(value, DEEPEST_CALL)

    def add_value(self, value: Any, depth: int) -> None:
        if type(value) is MethodType:
            self.add_value(type(value.__self__), 0)
            value = value.__func__
        if issubclass(type(value), type):
            for base in value.__mro__:
                self.add_class(base)
        elif type(value) is FunctionType:
            self.add_function(value, depth)
        elif callable(value) and type(wrapped := getattr(value, "__wrapped__", None)) is FunctionType:
            self.add_function(wrapped, depth)

    def add_function(self, function: Any, depth: int) -> None:
        names = function.__globals__
        if depth == 0 or names.get("__name__") in FREE_MODULES or not self.is_new(function):
            return
        kept = self.kept_in(names, names.get("__name__", "?"))
        used = function.__code__.co_names
        for name in used:
            value = resolved(names, name, ABSENT)
            if value is ABSENT and name in NO_BUILTINS or value is not ABSENT and is_fixture(value):
                kept[name] = value
                self.add_attributes(value, used) if is_module(value) else self.add_value(value, depth - 1)

    def add_attributes(self, module: Any, used: Iterable[str]) -> None:
        names = vars(module)
        if names.get("__name__") not in FREE_MODULES:
            kept = self.kept_in(names, names.get("__name__", "?"))
            kept.update({name: names[name] for name in used if callable(resolved(names, name))})

    def add_class(self, owner: type, keeps_data: bool = False) -> None:
        if not owner.__flags__ & MUTABLE_CLASS or not self.is_new(owner):
            return
        kept = self.kept_in(owner, owner.__name__)
        kept.update(NO_HOOKS)
        for base in owner.__mro__[1:]:
            kept.update({name: ABSENT for name, value in vars(base).items() if keeps_data or is_fixture(value)})
        for name, value in vars(owner).items():
            if keeps_data or is_fixture(value):
                kept[name] = value
            else:
                kept.pop(name, None)
        for name in UNITTEST_OPTIONS if keeps_data else ():
            kept.pop(name, None)

    def add_unittest(self) -> None:
        for part in UNITTEST_PARTS:
            module = modules.get("unittest" + part)
            if module is None:
                continue
            names = vars(module)
            kept = self.kept_in(names, module.__name__)
            kept.update(NO_BUILTINS)
            kept.update({name: resolved(names, name) for name in list(names) if name not in MODULE_FACTS})
            for value in names.values():
                if issubclass(type(value), type) and value.__module__ == module.__name__:
                    self.add_class(value, keeps_data=True)
        loader = modules["unittest"].defaultTestLoader
        self.kept_in(loader, "defaultTestLoader").update(
            {name: ABSENT for name in vars(type(loader)) if name not in UNITTEST_OPTIONS}
        )
        contextlib = modules["contextlib"]
        self.kept_in(vars(contextlib), "contextlib")["_GeneratorContextManager"] = contextlib._GeneratorContextManager
        self.add_value(contextlib._GeneratorContextManager, 0)
        if "unittest.async_case" in modules and hasattr(modules["asyncio"], "Runner"):
            self.kept_in(vars(modules["asyncio"]), "asyncio")["Runner"] = modules["asyncio"].Runner
            self.add_class(modules["asyncio"].Runner)

    def restore(self) -> list[tuple[str, str, object]]:
        """Undo what the program's body changed. Returns the owner's name, the key and the program's value of each."""
        changes = []
        for owner, kept, owner_name in self.by_identity.values():
            for key, value in find_changes(owner, kept):
                changes.append((owner_name, key, value))
                put(owner, key, kept[key])
        return changes


def find_changes(owner: Any, kept: dict[str, Any]) -> list[tuple[str, object]]:
    get = (owner if type(owner) is dict else vars(owner)).get
    return [(key, get(key, ABSENT)) for key, value in kept.items() if get(key, ABSENT) is not value]


def put(owner: Any, key: str, value: object) -> None:
    if issubclass(type(owner), type):
        type.__delattr__(owner, key) if value is ABSENT else type.__setattr__(owner, key, value)
        return
    names = owner if type(owner) is dict else vars(owner)
    names.pop(key) if value is ABSENT else names.update({key: value})
