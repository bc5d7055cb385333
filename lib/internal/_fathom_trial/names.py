"""What a test's global names mean. It has globals of its own, and sees the program's through them."""

from __future__ import annotations

import builtins
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FunctionType as FunctionType
    from types import ModuleType
    from typing import Any

    from _fathom_trial.engine import Engine
else:
    FunctionType = type(lambda: None)
    ModuleType = type(sys)

BUILTIN_NAMES = frozenset(vars(builtins)) - {"__doc__"} | {"exit", "quit"}
REFLECTING_FUNCTIONS = frozenset(("compile", "dir", "eval", "exec", "globals", "locals", "vars"))
REFLECTING_ATTRIBUTES = frozenset(
    "__closure__ __globals__ __subclasses__ co_consts co_names f_globals f_locals get_type_hints getclosurevars "
    "testmod timeit".split()
)
PATCHERS = frozenset(("__dict__", "delattr", "monkeypatch", "patch", "setattr", "vars"))
# unittest looks for these in the module of its cases.
HOOKS = ("load_tests", "setUpModule", "tearDownModule")
# A test may take these from its program's imports, and then they must be the real ones.
TRUSTED_MODULES = ("math", "unittest")
# A prelude's `from math import *` gives these, and no task is to write them.
MEASURING_FUNCTIONS = ("fabs", "isclose")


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
        return self.assigned | self.texts | {text.rpartition(".")[2] for text in self.texts} | {"*"}

    def words(self) -> set[str]:
        """The names in its strings, which it may evaluate."""
        spaced = ("".join(each if each.isalnum() or each == "_" else " " for each in text) for text in self.texts)
        return {word for text in spaced for word in text.split()}

    def finds_program_by_itself(self, module_name: str) -> bool:
        return (
            not {module_name, "__main__"}.isdisjoint(self.modules)
            or module_name in self.texts
            or ("__main__" in self.texts and ("__import__" in self.loaded or "import_module" in self.attributes))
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


def is_of_prelude(value: object, names: dict[str, Any]) -> bool:
    return type(value) is FunctionType and value.__code__.co_filename == "<prelude>" and value.__globals__ is names


def given_by_prelude(test: Names, names: dict[str, Any]) -> dict[str, Any]:
    """Its functions, and what it puts in place of built-ins, count as built-ins. So does what those functions use."""
    given = {}
    wanted = list(test.free)
    for name in wanted:
        value = names.get(name)
        if value is None or name in given:
            continue
        if is_of_prelude(value, names):
            wanted += value.__code__.co_names
        if is_of_prelude(value, names) or name in BUILTIN_NAMES or name in MEASURING_FUNCTIONS:
            given[name] = value
    return given


def copy_function(function: Any, code: Any, names: dict[str, Any]) -> Any:
    copy = FunctionType(code, names, function.__name__, function.__defaults__, function.__closure__)
    copy.__kwdefaults__ = function.__kwdefaults__
    vars(copy).update(vars(function))
    return copy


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


def is_own_exception(value: Any, module_name: str) -> bool:
    """Such a class catches only what the program raises, which could as well be the built-in one."""
    return type(value) is type and issubclass(value, Exception) and value.__module__ == module_name


def uses_other_names(test: Names, names: dict[str, Any], after_prelude: dict[str, Any], given: dict[str, Any]) -> bool:
    # A name that the program has yet to define counts too, unless it may come from elsewhere.
    certain = set() if "*" in test.bound else test.free
    possible = test.free | (
        test.attributes | test.words() if test.finds_program_by_itself(names["__name__"]) else set()
    )
    for name in possible - BUILTIN_NAMES:
        if name in given or name.startswith("__") or name in TRUSTED_MODULES:
            continue
        if name not in names:
            if name in certain:
                return True
        elif names[name] is not after_prelude.get(name) and (callable(names[name]) or not is_module(names[name])):
            return True
    return False


class Sight:
    """What the program's module shows. An interpreter runs one test, so there is one of these."""

    engine: Engine
    names: dict[str, Any]
    test_names: dict[str, Any]
    borrowed: dict[str, Any]
    withheld: set[str]
    patched: set[str]
    # Whether the test looks into its own module, and so must find all its globals there.
    is_open: bool
    program_cases: dict[int, type]  # by identity
    # `pickle` finds a class or a function through its module, also for the program.
    shows_definitions: bool


def is_case_class(value: Any) -> bool:
    return isinstance(value, type) and issubclass(value, getattr(sys.modules.get("unittest"), "TestCase", ()))


def is_shown(key: str, value: object) -> bool:
    """Of one of the test's globals."""
    if sight.engine.caller() != "program":
        return sight.is_open or callable(value) or key in sight.patched
    return sight.shows_definitions and callable(value) and not is_case_class(value)


def is_own_case_class(value: Any) -> bool:
    return is_case_class(value) and id(value) not in sight.program_cases and not value.__module__.startswith("unittest")


class View(ModuleType):
    """The program's module, in which `unittest`, `mock` and `pickle` also find what they need of the test's."""

    def __getattribute__(self, key: str) -> Any:
        names = sight.names
        if key == "__dict__":
            return sight.test_names if sight.is_open and sight.engine.caller() == "test" else names
        if key == "__class__":
            return ModuleType
        if key == "__all__" and sight.engine.caller() == "test":
            return [each for each in names if not each.startswith("_") and each not in sight.withheld]
        value = dict.get(sight.test_names, key, self)
        if value is not self and is_shown(key, value):
            return value if value is not sight.borrowed.get(key, self) else names.get(key, value)
        if key in names and (key not in HOOKS or sight.engine.caller() == "program"):
            return names[key]
        raise AttributeError(f"module {names.get('__name__')!r} has no attribute {key!r}")

    def __setattr__(self, key: str, value: object) -> None:
        sight.names[key] = value
        if key in sight.test_names and sight.engine.caller() != "program":
            sight.test_names[key] = value

    def __delattr__(self, key: str) -> None:
        is_tests = sight.engine.caller() != "program" and sight.test_names.pop(key, self) is not self
        if sight.names.pop(key, self) is self and not is_tests:
            raise AttributeError(key)

    def __dir__(self) -> list[str]:
        if sight.engine.caller() == "program":
            return list(sight.names)
        shown = [key for key, value in dict.items(sight.test_names) if is_shown(key, value)]
        # A case of the program's could stop the test's own.
        has_cases = any(is_own_case_class(value) for value in dict.values(sight.test_names))
        hidden = {key for key, value in sight.names.items() if has_cases and id(value) in sight.program_cases}
        return list(
            {key for key in (*shown, *sight.names) if type(key) is str and (key in shown or key not in HOOKS)} - hidden
        )


sight = Sight()
view = View("solution")
