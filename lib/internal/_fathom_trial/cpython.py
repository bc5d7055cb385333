"""The engine of engine.py, on CPython. Fathom's own is in its interpreter.

Here the test is rewritten instead: it shows its operands to `look`, which wraps the special methods of their classes
(cpython_operators.py), and the reliances are compared before and after each of its calls. Nothing hides the test.
"""

from __future__ import annotations

import ast
import builtins
from dis import get_instructions
from operator import attrgetter, getitem, is_
from sys import _getframe, gettrace, modules, settrace, stdlib_module_names
from time import thread_time
from types import CodeType, FunctionType

from _fathom_trial.cpython_operators import Operators
from _fathom_trial.names import is_module
from _fathom_trial.reliances import ABSENT, find_changes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from _fathom_trial.engine import NameSets, Party, Reliance

LONGEST_TEXT = 200
# A test may make a million calls. After so many checks, only some are made.
ALWAYS_CHECKED = 4000
LATER_INTERVAL = 64
SECONDS_FOR_A_DECOY = 0.05
COMPUTING_PACKAGES = frozenset(("numpy", "pandas", "scipy", "sklearn", "matplotlib", "sympy"))
get_code, get_defaults = attrgetter("__code__"), attrgetter("__defaults__")


def read_names(code: CodeType, names: NameSets, is_root: bool = True) -> NameSets:
    loaded, bound, attributes, assigned, imports, members, texts = names
    class_names: set[str] = set()
    module = ""
    for instruction in get_instructions(code):
        operation, value = instruction.opname, instruction.argval
        if operation == "LOAD_CONST":
            parts = value if type(value) is tuple and len(value) <= LONGEST_TEXT else (value,)
            texts.update(part for part in parts if type(part) is str and len(part) <= LONGEST_TEXT)
        elif operation == "LOAD_GLOBAL" or (operation == "LOAD_NAME" and value not in class_names):
            loaded.add(value)
        elif operation in ("STORE_GLOBAL", "STORE_NAME"):
            (bound if is_root or operation == "STORE_GLOBAL" else class_names).add(value)
        elif operation in ("LOAD_ATTR", "LOAD_METHOD", "IMPORT_FROM"):
            attributes.add(value)
            members.update([f"{module}.{value}"] if operation == "IMPORT_FROM" else ())
        elif operation in ("STORE_ATTR", "DELETE_ATTR"):
            assigned.add(value)
        elif operation == "IMPORT_NAME" and (module := value):
            imports.add(value)
        elif "IMPORT_STAR" in operation or instruction.argrepr == "INTRINSIC_IMPORT_STAR":
            bound.add("*")
    for constant in code.co_consts:
        if type(constant) is CodeType:
            read_names(constant, names, False)
    return names


def no_names() -> NameSets:
    return (set(), set(), set(), set(), set(), set(), set())


class Rewriter(ast.NodeTransformer):
    """No program can spell the names that it adds."""

    def through(self, hook: str, node: ast.expr) -> ast.expr:
        if isinstance(node, ast.Constant):
            return node
        if isinstance(node, ast.Starred):
            node.value = self.through(hook, node.value)
            return node
        return ast.copy_location(ast.Call(ast.copy_location(ast.Name(hook, ast.Load()), node), [node], []), node)

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        node.left = self.through(".look", node.left)
        node.comparators = [self.through(".look", each) for each in node.comparators]
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        if isinstance(node.op, (ast.Sub, ast.Div)):
            node.left, node.right = self.through(".look", node.left), self.through(".look", node.right)
        return node

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        # What compares has two operands, of which one may be the object whose method it is.
        if len(node.args) + len(node.keywords) + isinstance(node.func, ast.Attribute) > 1:
            node.args = [self.through(".look", each) for each in node.args]
            for keyword in node.keywords:
                keyword.value = self.through(".look", keyword.value)
            if isinstance(node.func, ast.Attribute):
                node.func.value = self.through(".look", node.func.value)
        node.func = self.through(".check", node.func)
        return self.through(".check", node)


class Watch:
    """Tells quickly that no reliance is broken."""

    def __init__(self, reliances: list[Reliance], packages: set[str]) -> None:
        self.reliances = reliances
        self.packages = packages
        self.owners = [owner for owner, _, _ in reliances]
        self.functions = [value for _, kept, _ in reliances for value in kept.values() if type(value) is FunctionType]
        self.insides = [*map(get_code, self.functions), *map(get_defaults, self.functions)]
        self.refresh(set())

    def refresh(self, patched: set[str]) -> None:
        self.patched = patched
        self.namespaces = [owner if type(owner) is dict else vars(owner) for owner in self.owners]
        self.sizes = list(map(len, self.namespaces))
        entries = [
            (names, key, value)
            for names, (_, kept, _) in zip(self.namespaces, self.reliances, strict=True)
            for key, value in kept.items()
            if value is not ABSENT and key not in patched and names.get(key) is value
        ]
        self.holders, self.keys, self.values = zip(*entries, strict=True)

    def find_fault(self) -> str | None:
        if not all(map(is_, [*map(get_code, self.functions), *map(get_defaults, self.functions)], self.insides)):
            return "The program rewrote a function that the test relies on."
        try:
            if list(map(len, self.namespaces)) == self.sizes:
                if all(map(is_, map(getitem, self.holders, self.keys), self.values)):
                    return None
        except KeyError:
            pass
        for owner, kept, name in self.reliances:
            for key, value in find_changes(owner, kept):
                if key not in self.patched and not is_work_of_package(value, name, self.packages):
                    return f"The program replaced {name}.{key}, which the test relies on."
        self.sizes = list(map(len, self.namespaces))
        return None


def is_work_of_package(value: object, owner_name: str, packages: set[str]) -> bool:
    """A test may have a package patch things, such as the clock, that it never names. Who did it is not known here."""
    if value is ABSENT:
        return owner_name == "sys.modules"
    home = getattr(value, "__module__", None) if isinstance(value, (type, FunctionType)) else None
    package = home.partition(".")[0] if type(home) is str else None
    is_foreign = package in packages and not owner_name.startswith(package)
    return is_foreign and any(each is value for each in vars(modules.get(home, builtins)).values())  # type: ignore[arg-type]


class Engine:
    def __init__(self, channel: Any, prelude: CodeType | None, program: CodeType, library_folders: list[str]) -> None:
        self.record, self.report, self.send_accusation = channel.record, channel.report, channel.accuse
        self.codes = [program] if prelude is None else [prelude, program]
        self.library_folders = (*(f"{folder.rstrip('/')}/" for folder in library_folders if folder), "<")
        self.is_accused = False
        self.check_count = 0
        self.declared_globals: set[str] = set()
        self.packages: set[str] = set()  # those that the test imports, and that may patch for it
        self.hooks: dict[str, Any] = {".look": lambda value: value, ".check": lambda value: value}
        self.program_names: dict[str, Any] = vars(__import__("__main__"))

    def accuse(self, sentence: str, /) -> None:
        self.is_accused = True
        self.send_accusation(sentence)

    def has_accused(self, /) -> bool:
        return self.is_accused

    def digest(self, value: object, /) -> None:
        pass

    def suspicion(self, /) -> None:
        pass

    def effort(self, /) -> float:
        return thread_time()

    def attempt(self, question: Callable[[Any], Any], subject: object, effort: float, /) -> Any:
        deadline = thread_time() + effort + SECONDS_FOR_A_DECOY

        def trace(_frame: object, _event: str, _argument: object) -> Any:
            if thread_time() > deadline:
                raise GeneratorExit
            return trace

        earlier = gettrace()
        settrace(trace)
        try:
            return question(subject)
        finally:
            settrace(earlier)

    def read_program(self, /) -> NameSets:
        names = no_names()
        for code in self.codes:
            read_names(code, names)
        return names

    def compile_test(self, source: str, filename: str, /) -> tuple[CodeType, NameSets]:
        text = source.removeprefix("\ufeff")
        tree = ast.parse(text, filename)
        if "global" in text:
            self.declared_globals.update(*(node.names for node in ast.walk(tree) if isinstance(node, ast.Global)))
        names = read_names(compile(tree, filename, "exec", dont_inherit=True), no_names())
        self.packages |= {name.partition(".")[0] for name in names[4]} - stdlib_module_names - COMPUTING_PACKAGES
        return compile(Rewriter().visit(tree), filename, "exec", dont_inherit=True), names

    def execute(self, code: CodeType, names: dict[str, Any], /) -> None:
        if type(names) is dict:
            names["__builtins__"] = self.context_builtins = vars(builtins) | self.hooks
        exec(code, names)

    def author_of(self, code: CodeType, /) -> Party:
        filename = code.co_filename
        if filename in ("<test>", "<context>"):
            return "test"
        if filename.startswith("<fathom>/"):
            return "referee"
        return "library" if filename.startswith(self.library_folders) else "program"

    def caller(self, /) -> Party:
        frame: Any = _getframe(1)
        while frame is not None and self.author_of(frame.f_code) == "referee":
            frame = frame.f_back
        return self.party_from(frame)

    def party_from(self, frame: Any) -> Party:
        while frame is not None:
            if (author := self.author_of(frame.f_code)) != "library":
                return author
            frame = frame.f_back
        return "program"

    def guard(self, reliances: list[Reliance], absent: object, /) -> None:
        self.watch = Watch(reliances, self.packages)

    def may_have_changed(self, /) -> bool:
        return True

    def check(self, /) -> None:
        if not self.is_accused and (fault := self.watch.find_fault()):
            self.accuse(fault)

    def start_test(
        self,
        own: dict[str, Any],
        borrowed: dict[str, Any],
        shared: set[str],
        withheld: set[str],
        patched: set[str],
        reflects: bool,
        wildcard: object,
        examine: Callable[..., Any],
        /,
    ) -> dict[str, Any]:
        self.watch.refresh(patched)
        names = make_test_globals(own, self.program_names, borrowed, shared, withheld, wildcard, self.hooks)
        declared = dict.fromkeys(self.declared_globals, ABSENT)

        def check(value: object) -> object:
            # A `global` statement goes round the class of the globals.
            for name, known in declared.items():
                if (latest := dict.get(names, name, ABSENT)) is not known and latest is not ABSENT:
                    names[name] = declared[name] = latest
            self.check_count += 1
            if self.check_count <= ALWAYS_CHECKED or self.check_count % LATER_INTERVAL == 0:
                self.check()
            return value

        self.hooks.update({".look": Operators(self, examine, wildcard).look, ".check": check})
        getattr(self, "context_builtins", {}).update(self.hooks)
        return names

    def note_own_change(self, owner: type, key: str, value: object) -> None:
        for each, kept, _ in self.watch.reliances:
            if each is owner:
                kept[key] = value
                self.watch.refresh(self.watch.patched)


def make_test_globals(
    own: dict[str, Any],
    program: dict[str, Any],
    borrowed: dict[str, Any],
    shared: set[str],
    withheld: set[str],
    wildcard: object,
    hooks: dict[str, Any],
) -> dict[str, Any]:
    built_in = vars(builtins)

    def find_elsewhere(name: str) -> Any:
        if name in hooks:
            return hooks[name]
        return program[name] if name in program and name not in withheld else built_in[name]

    class Globals(dict):  # type: ignore[type-arg]
        def __getitem__(self, name: str) -> Any:
            value = dict.get(self, name, ABSENT)
            if value is ABSENT:
                return find_elsewhere(name)
            return program.get(name, value) if value is borrowed.get(name, ABSENT) else value

        def __setitem__(self, name: str, value: Any) -> None:
            dict.__setitem__(self, name, value)
            borrowed.pop(name, None)
            if name in shared and (wildcard is None or value is not wildcard):
                program[name] = value
                if not callable(value) and not is_module(value):
                    borrowed[name] = value

        def __delitem__(self, name: str) -> None:
            is_own = dict.pop(self, name, ABSENT) is not ABSENT
            if (name in shared or not is_own) and program.pop(name, ABSENT) is ABSENT and not is_own:
                raise KeyError(name)

    # A class's body passes over the methods above, and comes here.
    class Builtins(dict):  # type: ignore[type-arg]
        def __missing__(self, name: str) -> Any:
            return find_elsewhere(name)

    # CPython itself reads these without asking.
    needed = ("__import__", "__build_class__", "getattr", "iter", "reversed")
    return Globals(own, __builtins__=Builtins({name: built_in[name] for name in needed}))
