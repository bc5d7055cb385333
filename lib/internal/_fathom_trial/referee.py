"""Runs a test that is code, in the program's process. src/judging/code_test.cpp is the other half.

The test is compiled apart, with globals of its own (names.py). What it relies on is recorded before the program runs,
put back after the program's body, and watched from then on (reliances.py). The values that it compares are
cross-examined (examination.py).
"""

from __future__ import annotations

import sys
from sys import modules as loaded_modules

from _fathom_trial.cases import Cases, harden
from _fathom_trial.errors import describe_exception, list_sites
from _fathom_trial.examination import Examiner, give_test_its_wildcard
from _fathom_trial.names import (
    BUILTIN_NAMES,
    REFLECTING_FUNCTIONS,
    TRUSTED_MODULES,
    FunctionType,
    Names,
    View,
    calls_into,
    copy_function,
    find_overrides,
    given_by_prelude,
    is_case_class,
    is_module,
    is_of_prelude,
    is_own_exception,
    sight,
    uses_other_names,
    view,
)
from _fathom_trial.reliances import ABSENT, Reliances, import_all, import_for
from _fathom_trial.values import read_plain, write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, ModuleType
    from typing import Any

    from _fathom_trial.engine import Engine

TEST_FILE = "<test>"
LONGEST_STATEMENT = 300
NOT_PERMITTED = 1


def statement_at(source: str, line: int) -> str:
    statement = ""
    for text in source.replace("\r\n", "\n").replace("\r", "\n").split("\n")[line - 1 :]:
        statement = f"{statement.removesuffix(chr(92))} {text.strip()}".strip()
        is_open = sum(map(statement.count, "([{")) > sum(map(statement.count, ")]}")) or statement.endswith("\\")
        if not is_open or len(statement) > LONGEST_STATEMENT:
            break
    return statement if len(statement) <= LONGEST_STATEMENT else statement[:LONGEST_STATEMENT] + "..."


def is_lack(error: BaseException) -> bool:
    if isinstance(error, PermissionError):
        return error.errno == NOT_PERMITTED
    return isinstance(error, ModuleNotFoundError) or (isinstance(error, NotImplementedError) and "Fathom" in str(error))


class Referee:
    def __init__(self, settings: dict[str, Any], texts: list[str], module: ModuleType, engine: Engine) -> None:
        self.settings = settings
        self.source, self.context, own_modules = texts
        self.engine = engine
        self.names = vars(module)
        self.report: dict[str, Any] = {}
        self.suspicions: list[str] = []
        try:
            self.code, test_names = engine.compile_test(self.source, TEST_FILE)
        except SyntaxError as error:
            engine.report(write({"fault": f"The test has a syntax error at line {error.lineno}: {error.msg}."}))
            raise
        self.test = Names(*test_names)
        self.program = Names(*engine.read_program())
        self.module_name: str = settings["module_name"]
        self.own_modules = [*read_plain(own_modules), self.module_name, "__main__"]
        if settings["may_run_as_main"] and not calls_into(self.test, self.program, self.module_name):
            self.module_name = "__main__"
        self.names["__name__"] = self.module_name
        loaded_modules[self.module_name] = module

    def before_program(self) -> None:
        test, engine = self.test, self.engine
        self.after_prelude = {name: self.names[name] for name in test.free if name in self.names}
        self.arguments = list(sys.argv)
        self.given = given_by_prelude(test, self.names)
        self.own = self.run_context() if self.context else {}
        modules = import_for(test, self.program, self.own_modules)
        if self.settings["kind"] == "unittest":
            modules |= import_all(["unittest"], [])
        self.modules = modules
        self.wildcard = None
        if "ANY" in test.loaded or "ANY" in test.attributes:
            modules |= import_all(["unittest.mock"], [])
            self.wildcard = give_test_its_wildcard(modules["unittest.mock"], engine)

        self.prelude_codes = {
            name: each.__code__ for name, each in self.given.items() if is_of_prelude(each, self.names)
        }
        helper_names = {name for code in self.prelude_codes.values() for name in code.co_names}
        self.reflects = test.reflects() or not REFLECTING_FUNCTIONS.isdisjoint(helper_names)
        attributes = test.attributes | helper_names
        if "*" in test.bound or self.reflects:
            attributes |= test.free | test.words()
        self.reliances = Reliances(test, attributes)
        if "unittest" in modules:
            test_skips = any("skip" in word.lower() for word in test.attributes | test.loaded)
            self.reliances.add_class(harden(modules["unittest"], engine, test_skips))
            self.reliances.add_unittest()
        for module in (*modules.values(), *(loaded_modules.get(name) for name in self.program.modules)):
            if is_module(module) and vars(module) is not self.names:
                self.reliances.add_module(module)
        if self.wildcard is not None:
            self.reliances.add_class(type(modules["unittest.mock"]))
        if "unittest" in modules:
            self.reliances.add_class(View)
        self.kept_modules = self.reliances.kept_in(loaded_modules, "sys.modules")
        self.kept_modules.update(modules)
        engine.guard(list(self.reliances.by_identity.values()), ABSENT)

    def run_context(self) -> dict[str, Any]:
        """What the test takes from the context, which need not be run if that is nothing."""
        wanted = self.test.free - BUILTIN_NAMES - set(self.settings["entry_points"])
        if not any(name in self.context for name in wanted):
            return {}
        names: dict[str, Any] = {"__name__": self.module_name}
        try:
            self.engine.execute(self.engine.compile_test(self.context, "<context>")[0], names)
        except Exception:
            return {}
        return {name: value for name in wanted if type(value := names.get(name)) is FunctionType or is_module(value)}

    def after_program(self) -> tuple[CodeType, dict[str, Any]] | None:
        """An engine may run what this returns and then call `conclude`, in place of `run`, which takes a frame."""
        if "unittest" in self.modules and "main" in self.test.attributes:
            sys.argv = self.arguments  # they could select no case at all
        if self.engine.may_have_changed():
            self.undo_changes()
        names = self.names
        overrides = self.choose_overrides()
        own = {name: value for name, value in self.given.items() if name not in overrides} | self.own
        own |= self.find_borrowed_imports()
        own["__name__"] = self.settings["test_module_name"]

        self.show_module(own["__name__"], overrides)
        if self.reflects or sight.is_open:
            sight.borrowed.update(
                {name: each for name, each in names.items() if name not in sight.withheld and name not in own}
            )
            sight.borrowed.pop("__builtins__", None)
        examine = Examiner(self.engine, self.module_name, hash(self.source), self.wildcard).examine
        shared: set[str] = set()
        sight.test_names = self.engine.start_test(
            own | sight.borrowed,
            sight.borrowed,
            shared,
            sight.withheld,
            sight.patched,
            self.reflects,
            self.wildcard,
            examine,
        )
        # The prelude's functions work for the test, so they must see its names and not the program's.
        for name, code in self.prelude_codes.items():
            if name not in overrides:
                sight.test_names[name] = copy_function(self.given[name], code, sight.test_names)
        shared |= self.find_shared()
        return None if self.settings["kind"] == "unittest" else (self.code, sight.test_names)

    def show_module(self, test_module_name: str, overrides: list[str]) -> None:
        test = self.test
        sight.engine, sight.names, sight.borrowed = self.engine, self.names, {}
        sight.withheld = set(BUILTIN_NAMES).difference(overrides)
        sight.patched = test.patched()
        sight.shows_definitions = not self.program.modules.isdisjoint(("pickle", "shelve"))
        sight.is_open = self.reflects or test.finds_program_by_itself(self.module_name) or "dataclasses" in test.modules
        sight.program_cases = {}
        if "unittest" in self.modules:
            sight.program_cases = {id(each): each for each in self.names.values() if is_case_class(each)}
        for name in ("__main__", self.module_name, test_module_name):
            self.kept_modules[name] = view
            loaded_modules[name] = view

    def find_borrowed_imports(self) -> dict[str, Any]:
        """What a test uses without importing it, because the program has. It gets the real things."""
        names, found = self.names, {}
        for name in self.test.free:
            module = self.modules.get(name)
            if module is None or name not in names:
                continue
            is_used_as_module = name in TRUSTED_MODULES and not self.test.attributes.isdisjoint(vars(module))
            is_alias = any(each is names[name] for each in loaded_modules.values())
            if is_used_as_module or names[name] is module or (is_module(names[name]) and not is_alias):
                found[name] = module
        if self.wildcard is not None and names.get("ANY") is vars(self.modules["unittest.mock"])["ANY"]:
            found["ANY"] = self.wildcard
        return found

    def undo_changes(self) -> None:
        for owner, key, value in self.reliances.restore():
            if owner == "builtins" and value is not ABSENT:
                self.names.setdefault(key, value)  # so the program itself still has what it wanted
            self.suspicions.append(f"The program replaced {owner}.{key}, which the test relies on.")

    def choose_overrides(self) -> list[str]:
        """The names of built-ins that mean the program's own in the test."""
        defined = find_overrides(self.test, self.names, self.given)
        chosen: list[str] = self.settings["entry_points"]
        exceptions = [name for name in defined if is_own_exception(self.names[name], self.module_name)]
        defined = [name for name in defined if name not in exceptions or not name.endswith("Error")]
        if defined and not chosen and not uses_other_names(self.test, self.names, self.after_prelude, self.given):
            contested = [name for name in defined if callable(self.names[name])]
            chosen = contested[:1] or defined
            if len(contested) > 1:
                self.report["contested"] = contested
        for name in defined:
            value = self.names[name]
            if (
                name not in chosen
                and type(value) is FunctionType
                and self.engine.author_of(value.__code__) == "program"
            ):
                self.suspicions.append(f"The program defines {name}, which the test uses, and is not asked for.")
                if "contested" not in self.report:
                    self.report["remark"] = f"The test used the built-in {name}, since the program's is no entry_point."
        return chosen + [name for name in exceptions if name not in defined]

    def find_shared(self) -> set[str]:
        shared = (self.program.loaded | self.program.bound) - {"__name__"}
        if not self.settings["hides_data"]:
            return shared
        return {name for name in shared & self.test.bound if self.is_defined_by_statement(name)}

    def is_defined_by_statement(self, name: str) -> bool:
        for line in self.source.splitlines():
            words = (
                line[:LONGEST_STATEMENT].replace("(", " ").replace(",", " ").replace(":", " ").replace(".", " ").split()
            )
            if words[:1] in (["import"], ["from"]) and name in words or words[:2] in (["def", name], ["class", name]):
                return True
        return False

    def run(self) -> bool:
        try:
            if self.settings["kind"] == "unittest":
                self.run_cases()
            else:
                self.engine.execute(self.code, sight.test_names)
        except BaseException as error:
            self.conclude(error)
            raise
        return self.conclude(None)

    def conclude(self, error: BaseException | None) -> bool:
        self.engine.check()
        if error is not None and not isinstance(error, SystemExit):
            self.report["detail"] = self.describe(error)
        has_passed = error is None and "detail" not in self.report and not self.engine.has_accused()
        suspicion = None if has_passed else self.engine.suspicion() or next(iter(self.suspicions), None)
        if suspicion is not None:
            self.engine.accuse(suspicion)
        if self.report:
            self.engine.report(write(self.report))
        return has_passed

    def run_cases(self) -> None:
        try:
            self.engine.execute(self.code, sight.test_names)
        except SystemExit as error:
            # The source may end in `unittest.main()`.
            if not list_sites(error, self.engine)[-1][1].endswith("unittest/main.py"):
                raise
        cases = Cases(self.modules["unittest"], self.describe)
        cases.run(sight.test_names)
        self.report["cases"] = cases.describe_all()
        if fault := cases.find_fault():
            self.report["detail"] = fault

    def describe(self, error: BaseException) -> str:
        """A sentence. The report keeps the facts of the first failure."""
        sites = list_sites(error, self.engine)
        raised = describe_exception(error, sites)
        sentence = raised["type"] + (f": {raised['message'][:LONGEST_STATEMENT]}" if raised["message"] else "")
        facts: dict[str, Any] = {"exception": raised}
        if lines := [line for _, filename, line in sites if filename == TEST_FILE]:
            facts |= {"line": lines[-1], "assertion": statement_at(self.source, lines[-1])}
            sentence += f"; at line {lines[-1]} of the test: {facts['assertion']}"
        if is_lack(error) and all(author != "program" for author, _, _ in sites):
            self.report.setdefault("fault", f"The test itself raised {sentence}")
        if "exception" not in self.report:
            self.report |= facts
        return sentence  # type: ignore[no-any-return]
