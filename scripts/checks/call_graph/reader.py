"""Compiles one source file to unoptimised LLVM IR, and keeps what the call graph needs of it.

The flags for control-flow integrity make Clang state the C++ type of each function and of each indirect call, and the
class and slot of each virtual call.
"""

import hashlib
import pickle
import re
import subprocess
import tempfile
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
CACHE = ROOT / "build" / "call_graph"
# The release build has made the headers in build/.
COMMAND = """
    clang++ -std=gnu++20 -fno-exceptions -fno-rtti -w -Isrc -Ibuild/generated -Ibuild/sqlite
    -DFATHOM_LIBRARY_ARCHIVE="" -DFATHOM_PYTHON_MICRO=0
    -O0 -S -emit-llvm -o -
    -flto -fvisibility=hidden -fsanitize=cfi-icall -fno-sanitize-ignorelist -fvirtual-function-elimination
    -Xclang -disable-llvm-passes
""".split()

# The return address, saved registers, spills and arguments, which the IR does not show.
FRAME_OVERHEAD = 128
# Stands for whatever an indirect call of unknown type may reach.
ANY_TARGET = "indirect any"

SYMBOL = r'@("[^"]+"|[\w.$]+)'
SYMBOLS = re.compile(SYMBOL)
DEFINITION = re.compile(r"^define (.*)\n((?:.*\n)*?)}$", re.MULTILINE)
CALL = re.compile(rf"\bcall .*?(?:{SYMBOL}|%\d+|\basm\b.*\"|\bbitcast \(.*?{SYMBOL} to .*?\))\(")
TYPE_TOKEN = re.compile(r'%"[^"]+"|%[\w.]+|\w+|<\{|\}>|\.\.\.|\S')
SCALAR_SIZES = {"void": 1, "float": 4, "double": 8, "ptr": 8, "x86_fp80": 16, "fp128": 16}


@dataclass
class Block:
    calls: list[str] = field(default_factory=list)
    successors: list[str] = field(default_factory=list)
    returns: bool = False


@dataclass
class Function:
    source: str
    blocks: dict[str, Block]  # the first is the entry
    frame: int = 0
    has_variable_frame: bool = False


@dataclass
class Summary:
    """Names that are private to a file end in its path."""

    functions: dict[str, Function] = field(default_factory=dict)
    # From each kind of indirect call to the functions that fit it.
    targets: dict[str, set[str]] = field(default_factory=dict)
    address_taken: set[str] = field(default_factory=set)


class Layouts:
    """The sizes of IR types, erring on the large side: each member of a struct is padded to a word."""

    def __init__(self, text: str) -> None:
        self.named = dict(re.findall(r'^(%"[^"]+"|%[\w.]+) = type (.*)', text, re.MULTILINE))
        self.known: dict[str, int] = {}

    def size_of(self, text: str) -> int:
        if text not in self.known:
            self.known[text] = 8 if text.endswith("*") else self.take(TYPE_TOKEN.findall(text)[::-1])
        return self.known[text]

    def take(self, tokens: list[str]) -> int:
        token = tokens.pop()
        size = 0
        if token in ("{", "<{"):
            while tokens[-1] not in ("}", "}>"):
                size += (self.take(tokens) + 7) // 8 * 8
                if tokens[-1] == ",":
                    tokens.pop()
            tokens.pop()
        elif token in ("[", "<"):
            count = int(tokens.pop())
            tokens.pop()
            size = count * self.take(tokens)
            tokens.pop()
        if not tokens or tokens[-1] not in ("*", "("):
            if token in self.named:
                return self.size_of(self.named[token])
            return (int(token[1:]) + 7) // 8 if token[0] == "i" else SCALAR_SIZES.get(token, size)
        depth = 0
        while tokens and (depth > 0 or tokens[-1] in ("*", "(")):
            depth += {"(": 1, ")": -1}.get(tokens.pop(), 0)
        return 8


class Reader:
    def __init__(self, source: str, text: str) -> None:
        self.source = source
        self.text = text
        self.layouts = Layouts(text)
        self.summary = Summary()
        self.private = set(re.findall(rf"^define (?:internal|private) [^@]*{SYMBOL}", text, re.MULTILINE))
        self.private.update(re.findall(rf"^{SYMBOL} = (?:internal|private) ", text, re.MULTILINE))
        nodes = re.findall(r"^(!\d+) = !\{i64 (\d+), (!.*)\}", text, re.MULTILINE)
        self.type_nodes = {node: (int(offset), self.type_name(name)) for node, offset, name in nodes}

    def name(self, symbol: str) -> str:
        return symbol.strip('"') + (f" {self.source}" if symbol in self.private else "")

    def type_name(self, metadata: str) -> str:
        return metadata.strip('!"') if '"' in metadata else f"{metadata} {self.source}"

    def types_on(self, line: str) -> list[tuple[int, str]]:
        return [self.type_nodes[node] for node in re.findall(r"!type (!\d+)", line)]

    def read(self) -> Summary:
        for symbol, rest in re.findall(rf"^{SYMBOL} = (.*)", self.text, re.MULTILINE):
            self.read_global(symbol, rest)
        for header, body in DEFINITION.findall(self.text):
            name = self.name(SYMBOLS.findall(header)[0])
            self.summary.functions[name] = self.read_function(body)
            for _, kind in self.types_on(header):
                self.summary.targets.setdefault(f"indirect {kind}", set()).add(name)
        return self.summary

    def read_global(self, symbol: str, rest: str) -> None:
        named = [self.name(other) for other in SYMBOLS.findall(rest)]
        if re.match(r"(\w+ )*alias ", rest):
            self.summary.functions[self.name(symbol)] = Function(self.source, {"": Block(named, returns=True)})
            return
        self.summary.address_taken.update(named)
        if symbol.strip('"').startswith("_ZTV"):
            slots = re.findall(rf"{SYMBOL}|(?:i8\*|ptr) (?:null|inttoptr)", rest)
            for start, kind in self.types_on(rest):
                for position, slot in enumerate(slots[start // 8 :]):
                    if slot:
                        # For a class of the standard library, Clang states no slot.
                        for call in (f"virtual {kind} {8 * position}", f"indirect {kind}"):
                            self.summary.targets.setdefault(call, set()).add(self.name(slot))

    def read_function(self, body: str) -> Function:
        block = Block()
        function = Function(self.source, {"": block}, FRAME_OVERHEAD)
        next_indirect = ANY_TARGET
        loaded_slots: list[str] = []  # a slot is loaded before the call's arguments are computed
        for line in body.split("\n"):
            if label := re.match(r"([\w.]+):", line):
                block = function.blocks[label[1]] = Block()
            elif slot := re.match(r"  %\S+ = alloca (.*?)(, i\d+ [%\d]\S*)?, align", line):
                function.frame += self.layouts.size_of(slot[1])
                function.has_variable_frame |= slot[2] is not None
            elif line.startswith("  ret "):
                block.returns = True
            elif "label %" in line:
                block.successors += re.findall(r"label %([\w.]+)", line)
            if "call " in line and (call := CALL.search(line)):
                callee, line = call[1] or call[2], line[call.end() :]
                if callee == "llvm.type.test":
                    next_indirect = "indirect " + self.type_name(re.findall(r"metadata (.*?)\)", line)[0])
                elif callee == "llvm.type.checked.load":
                    offset, kind = re.findall(r"i32 (\d+), metadata (.*?)\)", line)[0]
                    loaded_slots.append(f"virtual {self.type_name(kind)} {offset}")
                elif callee is None and " asm " not in call[0]:
                    is_virtual = next_indirect == ANY_TARGET and loaded_slots
                    block.calls.append(loaded_slots.pop() if is_virtual else next_indirect)
                    next_indirect = ANY_TARGET
                elif callee is not None and not callee.startswith("llvm."):
                    block.calls.append(self.name(callee))
            if "@" in line and "blockaddress" not in line:
                self.summary.address_taken.update(map(self.name, SYMBOLS.findall(line)))
        return function


def compile_text(source: str, text: str, *flags: str) -> Summary:
    """Reads `text` as if it were the file `source`."""
    command = [*COMMAND, *flags, "-iquote", str(Path(source).parent), "-x", "c++", "-"]
    done = subprocess.run(command, cwd=ROOT, input=text, stdout=subprocess.PIPE, text=True, check=True)
    return Reader(source, done.stdout).read()


@cache
def digest_of(path: str) -> bytes:
    return hashlib.sha256((ROOT / path).read_bytes()).digest() if (ROOT / path).exists() else b""


def summarise(source: str) -> Summary:
    """The summary is kept until a file that went into it changes."""
    kept = CACHE / source.replace("/", ".")
    if kept.exists():
        with kept.open("rb") as file:
            if all(digest_of(path) == digest for path, digest in pickle.load(file).items()):
                summary: Summary = pickle.load(file)
                return summary
    with tempfile.NamedTemporaryFile("r") as rule:
        summary = compile_text(source, (ROOT / source).read_text(), "-MMD", "-MF", rule.name)
        inputs = [__file__, source, *rule.read().replace("\\\n", " ").split()[1:]]
    CACHE.mkdir(parents=True, exist_ok=True)
    kept.write_bytes(pickle.dumps({path: digest_of(path) for path in inputs}) + pickle.dumps(summary))
    return summary
