"""What the REPL needs to know of Python: when a statement is finished, how to run it, and how names go on."""

import codeop
import sys
from types import CodeType

COMMANDS = {
    "exit": "raise SystemExit",
    "quit": "raise SystemExit",
    "help": "help()",
    "copyright": "copyright()",
    "clear": r"print(end='\x1b[H\x1b[2J')",
}


class Conversation:
    def __init__(self, names: dict[str, object]) -> None:
        self.names = names
        self.compiler = codeop.CommandCompiler()
        self.count = 0

    def needs_more(self, text: str) -> bool:
        """Whether Enter, at the end of the text, starts another line."""
        import warnings

        earlier, _, last_line = text.rpartition("\n")
        is_last_blank = not last_line.strip()
        try:
            with warnings.catch_warnings(action="ignore"):
                code = codeop.compile_command(earlier + "\n" if is_last_blank else text, symbol="exec")
        except (SyntaxError, OverflowError, ValueError, MemoryError, RecursionError):
            # A mistake in a block can be mended until an empty line ends it.
            return bool(earlier) and not is_last_blank
        if code is None or is_last_blank:
            return code is None
        return self.ends_in_block(text)

    def ends_in_block(self, text: str) -> bool:
        import warnings

        try:
            with warnings.catch_warnings(action="ignore"):
                return codeop.compile_command(split_last_statement(text)[1]) is None
        except SyntaxError:
            return False

    def compile(self, text: str) -> list[CodeType]:
        """What to run, in order. Only the last statement shows its value."""
        import linecache

        filename = f"<python-input-{self.count}>"
        self.count += 1
        if text.strip() not in self.names:
            text = COMMANDS.get(text.strip(), text)
        text = text.rstrip(" \t") + "\n"
        linecache.cache[filename] = (len(text), None, text.splitlines(keepends=True), filename)
        if all(line.lstrip().startswith("#") or not line.strip() for line in text.split("\n")):
            return []
        earlier, last = split_last_statement(text)
        parts = [(earlier, "exec"), (last, "single")] if earlier else [(text, "single")]
        return [
            self.compiler.compiler(part, filename, mode, incomplete_input=False)  # type: ignore[call-arg]
            for part, mode in parts
        ]

    def complete(self, line: str) -> str:
        """The start of the name at the end of the line, and then each way to finish it, a line each."""
        import re

        word = re.search(r"[\w.]*$", line)[0]  # type: ignore[index]
        before = line.removesuffix(word).rpartition(";")[2]
        start = word.rpartition(".")[2]
        if found := re.fullmatch(r"\s*(?:lazy\s+)?from\s+([\w.]+)\s+import\s[\w\s,(]*", before):
            names = module_contents(found[1])
        elif re.fullmatch(r"\s*(lazy\s+)?(from\s+|import\s+([\w\s.]+,\s*)*)", before):
            names = module_names(word.rpartition(".")[0])
        else:
            names = self.names_like(word)
        shown = {name for name in names if name.startswith(start) and (start or not name.startswith("_"))}
        return "\n".join([start, *sorted(name for name in shown if name.isprintable())])

    def names_like(self, word: str) -> list[str]:
        import rlcompleter

        completer = rlcompleter.Completer(self.names)
        if "." in word:
            return [name.rpartition(".")[2] for name in completer.attr_matches(word)]
        return completer.global_matches(word) if word else []


def split_last_statement(text: str) -> tuple[str, str]:
    """All but the last statement, and that one with its line numbers. Text that does not parse has no last."""
    if "\n" not in text.strip():
        return "", text
    import ast
    import warnings

    try:
        with warnings.catch_warnings(action="ignore"):
            statements = ast.parse(text).body
    except SyntaxError:
        return text, ""
    starts = [
        min(node.lineno for node in [statement, *getattr(statement, "decorator_list", [])])
        for statement in statements[1:]
        if statement.col_offset == 0
    ]
    if not starts:
        return "", text
    lines = text.split("\n")
    return "\n".join(lines[: starts[-1] - 1]) + "\n", "\n" * (starts[-1] - 1) + "\n".join(lines[starts[-1] - 1 :])


def module_names(package: str) -> list[str]:
    """It imports nothing for this, so of a package it knows only what has been loaded."""
    if package:
        return [
            name.removeprefix(package + ".").partition(".")[0] for name in sys.modules if name.startswith(package + ".")
        ]
    import pkgutil

    return [*sys.stdlib_module_names, *(module.name for module in pkgutil.iter_modules())]


def module_contents(name: str) -> list[str]:
    """A standard module is safe to import unasked, but for the two that are jokes."""
    if name.partition(".")[0] in sys.stdlib_module_names - {"antigravity", "this"} and "__main__" not in name:
        __import__(name)
    return dir(sys.modules[name]) if name in sys.modules else []
