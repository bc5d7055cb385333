"""What a test's global names mean. It has globals of its own, and sees the program's through them."""

from __future__ import annotations

import builtins
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType
    from typing import Any

    from _fathom_trial.engine import Engine
else:
    ModuleType = type(sys)

BUILTIN_NAMES = frozenset(vars(builtins)) - {"__doc__"} | {"exit", "quit"}
FunctionType = type(lambda: None)
REFLECTING_FUNCTIONS = frozenset(("compile", "dir", "eval", "exec", "globals", "locals"))
REFLECTING_ATTRIBUTES = frozenset(
    "__closure__ __globals__ __subclasses__ co_consts co_names f_globals f_locals get_type_hints getclosurevars "
    "testmod timeit".split()
)
PATCHERS = frozenset(("__dict__", "delattr", "monkeypatch", "patch", "setattr", "vars"))
# unittest looks for these in the module of its cases.
HOOKS = ("load_tests", "setUpModule", "tearDownModule")
# A test may take these from its program's imports, and then they must be the real ones.
TRUSTED_MODULES = ("math", "unittest")


class Names:
    """What some code mentions. src/runtime/guard/code_names.h describes each."""

    def __init__(
        self,
        loaded: set[str],
        bound: set[str],
        attributes: set[str],
        assigned: set[str],
        modules: set[str],
        members: set[str],
        texts: set[str],
    ) -> None:
        self.loaded = loaded
        self.bound = bound
        self.attributes = attributes
        self.assigned = assigned
        self.modules = modules
        self.members = members
        self.texts = texts
        self.free = loaded - bound

    def reflects(self) -> bool:
        return not (REFLECTING_FUNCTIONS.isdisjoint(self.loaded) and REFLECTING_ATTRIBUTES.isdisjoint(self.attributes))

    def patched(self) -> set[str]:
        """The keys that it may set in any module or class."""
        if (
            PATCHERS.isdisjoint(self.loaded)
            and PATCHERS.isdisjoint(self.attributes)
            and "modules" not in self.attributes
        ):
            return self.assigned
        return self.assigned | self.texts | {text.rpartition(".")[2] for text in self.texts}

    def finds_program_by_itself(self, module_name: str) -> bool:
        return (
            module_name in self.modules
            or "__main__" in self.modules
            or "modules" in self.attributes
            or not REFLECTING_FUNCTIONS.isdisjoint(self.loaded)
        )


def is_module(value: object) -> bool:
    return issubclass(type(value), ModuleType)


def calls_into(test: Names, program: Names, module_name: str) -> bool:
    if any(name not in BUILTIN_NAMES or name in program.bound for name in test.free):
        return True
    uses_bound_name = not (test.loaded & test.bound).isdisjoint(program.bound - test.modules)
    return uses_bound_name or test.finds_program_by_itself(module_name) or "main" in test.attributes


def given_by_prelude(test: Names, names: dict[str, Any]) -> dict[str, Any]:
    """Its functions, and what it puts in place of built-ins, count as built-ins."""
    return {
        name: value
        for name in test.free
        if (value := names.get(name)) is not None
        and (name in BUILTIN_NAMES or (type(value) is FunctionType and value.__code__.co_filename == "<prelude>"))
    }


def find_overrides(test: Names, names: dict[str, Any], given: dict[str, Any]) -> list[str]:
    """The built-ins that the test uses, and the program has defined anew."""
    return sorted(
        name
        for name in test.free
        if name in names
        and (name in given or name in BUILTIN_NAMES)
        and names[name] is not given.get(name, vars(builtins).get(name))
        and not name.startswith("__")
    )


def uses_other_names(test: Names, names: dict[str, Any], after_prelude: dict[str, Any], given: dict[str, Any]) -> bool:
    for name in test.free - BUILTIN_NAMES:
        if name in given or name.startswith("__") or name in TRUSTED_MODULES:
            continue
        if name not in names:
            if "*" not in test.bound:
                return True
        elif names[name] is not after_prelude.get(name) and not is_module(names[name]):
            return True
    return False


class Sight:
    """What the program's module shows. An interpreter runs one test, so there is one of these."""

    engine: Engine
    names: dict[str, Any]
    test_names: dict[str, Any]
    withheld: set[str]
    patched: set[str]
    # `pickle` finds a class through its module, also for the program.
    shows_classes: bool


def is_shown(key: str, value: object) -> bool:
    """Of one of the test's globals."""
    is_class = isinstance(value, type)
    if sight.engine.caller() != "program":
        return is_class or key in HOOKS or (key in sight.patched and key not in sight.names)
    case_class = getattr(sys.modules.get("unittest"), "TestCase", ())
    return sight.shows_classes and is_class and not issubclass(value, case_class)  # type: ignore[arg-type]


class View(ModuleType):
    """The program's module, in which `unittest`, `mock` and `pickle` also find what they need of the test's."""

    def __getattribute__(self, key: str) -> Any:
        names = sight.names
        if key == "__dict__":
            return names
        if key == "__class__":
            return ModuleType
        if key == "__all__" and sight.engine.caller() == "test":
            return [each for each in names if not each.startswith("_") and each not in sight.withheld]
        value = dict.get(sight.test_names, key, self)
        if value is not self and (key not in names or key not in sight.patched) and is_shown(key, value):
            return value
        if key in names and (key not in HOOKS or sight.engine.caller() == "program"):
            return names[key]
        raise AttributeError(f"module {names.get('__name__')!r} has no attribute {key!r}")

    def __setattr__(self, key: str, value: object) -> None:
        sight.names[key] = value

    def __delattr__(self, key: str) -> None:
        if sight.names.pop(key, self) is self:
            raise AttributeError(key)

    def __dir__(self) -> list[str]:
        shown = [key for key, value in dict.items(sight.test_names) if is_shown(key, value)]
        return list({*shown, *(key for key in sight.names if key not in HOOKS and type(key) is str)})


sight = Sight()
view = View("solution")
