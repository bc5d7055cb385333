"""Finds the calls that no stack guard precedes, the cycles among them, and the most stack that they can use."""

import re
import subprocess
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from call_graph.reader import ANY_TARGET, FRAME_OVERHEAD, ROOT, Block, Function, Summary

GUARD = "_ZN6fathom6Budget11guard_stackEv"

# Of Fiber::kHeadroom, what is left to GMP (88 KB), the C library, and signal handlers.
LIBRARY_RESERVE = 112 << 10

# Every stack that runs a program begins here. What this cannot reach runs on the host's stack, outside any run.
START = "_ZN6fathom5Fiber6Switch5start"

# Cycles in the standard library that go round at most so many times.
BOUNDED = {
    "_ZSt16__introsort_loop": 128,  # std::sort turns to heapsort at twice the logarithm of the size
    "_ZNSt8_Rb_tree.*8_M_eraseE": 128,  # the height of a red-black tree
    "indirect _ZTSSt16_Sp_counted_base": 4,  # only the sandbox has a shared_ptr: an open file, and its node
    # Only the compiler of machine code nests one std::function in another. Its inlining passes a guard.
    "indirect _ZTSFvRKSt9_Any_dataE": 5,
    "indirect _ZTSFbRSt9_Any_dataRKS_St18_Manager_operationE": 5,
}

# Functions that only a library calls, and the library's functions that may call them.
LIBRARY_CALLBACKS = {"indirect _ZTSFPvS_jjE": "(de|in)flate", "indirect _ZTSFvPvS_E": "(de|in)flate"}


def readable(names: Iterable[str]) -> list[str]:
    done = subprocess.run(["c++filt", "-p"], input="\n".join(names), capture_output=True, text=True, check=True)
    text = re.sub(r"typeinfo name for |fathom::|\(anonymous namespace\)::", "", done.stdout)
    text = re.sub(r"\(char\)(\d+)(, )?", lambda match: chr(int(match[1])), text)
    return [line[:200] for line in text.splitlines()]


def headroom() -> int:
    header = (ROOT / "src/base/fiber.h").read_text()
    return int(re.findall(r"kHeadroom = size_t\{(\d+)\} << 10;", header)[0]) << 10


def calls_before_guard(function: Function, guards: set[str]) -> tuple[set[str], bool]:
    """What the function may call before it has passed a guard, and whether it may return without passing one."""
    calls: set[str] = set()
    escapes = False
    seen = {""}
    pending = [""]
    while pending:
        block = function.blocks[pending.pop()]
        for callee in block.calls:
            calls.add(callee)
            if callee in guards:
                break
        else:
            escapes |= block.returns
            pending += [label for label in block.successors if label not in seen]
            seen.update(block.successors)
    return calls, escapes


def components_of(edges: dict[str, set[str]]) -> Iterator[list[str]]:
    """Tarjan's strongly connected components, callees first."""
    order: dict[str, int] = {}
    lowest: dict[str, int] = {}  # of the nodes that are not yet in a component
    open_nodes: list[str] = []
    path = [("", iter(edges))]
    while path:
        node, callees = path[-1]
        for callee in callees:
            if callee not in order:
                order[callee] = lowest[callee] = len(order)
                open_nodes.append(callee)
                path.append((callee, iter(edges[callee])))
                break
        else:
            path.pop()
            if not path:
                return
            lowest[node] = min([lowest[node], *(lowest[callee] for callee in edges[node] if callee in lowest)])
            if lowest[node] == order[node]:
                component = [open_nodes.pop()]
                while component[-1] != node:
                    component.append(open_nodes.pop())
                for member in component:
                    del lowest[member]
                yield component


def is_cycle(component: list[str], edges: dict[str, set[str]]) -> bool:
    return len(component) > 1 or component[0] in edges[component[0]]


@dataclass
class Report:
    problems: list[str]
    function_count: int
    deepest_use: int


class CallGraph:
    """An indirect call is a node of its own, which calls all that fits its type and has its address taken."""

    def __init__(self, summaries: Iterable[Summary]) -> None:
        self.functions: dict[str, Function] = {}
        targets: dict[str, set[str]] = {}
        address_taken: set[str] = set()
        for summary in summaries:
            self.functions.update(summary.functions)
            address_taken |= summary.address_taken
            for kind, names in summary.targets.items():
                targets.setdefault(kind, set()).update(names)
        # Only a call through a pointer to a member has no stated type, and only members have none either.
        typed = {name for kind, names in targets.items() if kind.startswith("indirect _ZTSF") for name in names}
        targets[ANY_TARGET] = self.functions.keys() - typed
        for kind, names in targets.items():
            self.add_relay(kind, names & address_taken)
        for callee in {callee for function in self.functions.values() for callee in self.calls_of(function)}:
            if callee not in self.functions:
                self.add_relay(callee, {kind for kind, prefix in LIBRARY_CALLBACKS.items() if re.match(prefix, callee)})
        self.calls: dict[str, set[str]] = {}
        pending = {name for name in self.functions if name.startswith(START)}
        while pending:
            self.calls |= {name: self.calls_of(self.functions[name]) for name in pending}
            pending = {callee for name in pending for callee in self.calls[name] if callee not in self.calls}
        self.functions = {name: self.functions[name] for name in self.calls}
        guards = self.find_guards()
        self.unguarded = {name: calls_before_guard(function, guards)[0] for name, function in self.functions.items()}

    def add_relay(self, name: str, callees: set[str]) -> None:
        blocks = {"": Block(successors=list(callees), returns=True)} | {callee: Block([callee]) for callee in callees}
        self.functions[name] = Function("", blocks)

    @staticmethod
    def calls_of(function: Function) -> set[str]:
        return {callee for block in function.blocks.values() for callee in block.calls}

    def find_guards(self) -> set[str]:
        """guard_stack(), and whatever cannot return without passing it, such as RecursionLevel::enter()."""
        guards: set[str] = set()
        found = {GUARD}
        while found:
            guards |= found
            callers = [name for name, calls in self.calls.items() if name not in guards and not calls.isdisjoint(found)]
            found = {name for name in callers if not calls_before_guard(self.functions[name], guards)[1]}
        return guards

    def describe(self, title: str, names: list[str]) -> str:
        lines = readable(name.split()[name.startswith(("indirect", "virtual"))] for name in names)
        places = [self.functions[name].source or "an indirect call" for name in names]
        return "\n    ".join([title, *(f"{line}  ({place})" for line, place in zip(lines, places, strict=True))])

    def shortest_cycle(self, component: list[str]) -> list[str]:
        members = set(component)
        start = max(sorted(component), key=lambda name: len(self.unguarded[name] & members))
        paths = deque([[start]])
        while start not in self.unguarded[paths[0][-1]]:
            path = paths.popleft()
            callees = self.unguarded[path[-1]] & members
            members -= callees
            paths.extend([*path, callee] for callee in sorted(callees))
        return paths[0]

    def bound_of(self, component: list[str]) -> int:
        """How often an exempt cycle can go round. Zero unless every cycle here passes an exempt function."""
        for pattern, bound in BOUNDED.items():
            others = {name for name in component if not re.match(pattern, name)}
            if len(others) < len(component):
                edges = {name: self.unguarded[name] & others for name in others}
                if not any(is_cycle(part, edges) for part in components_of(edges)):
                    return bound
        return 0

    def check(self) -> Report:
        problems = [
            self.describe("A frame whose size is chosen at run time:", [name])
            for name, function in self.functions.items()
            if function.has_variable_frame
        ]
        use: dict[str, int] = {}  # from entering a function until the next guard
        for component in components_of(self.unguarded):
            frames = sum(self.functions[name].frame for name in component)
            if bound := self.bound_of(component):
                frames *= bound
            elif is_cycle(component, self.unguarded):
                problems.append(self.describe("A cycle without a stack guard:", self.shortest_cycle(component)))
            below = max((use.get(callee, 0) for name in component for callee in self.unguarded[name]), default=0)
            use.update(dict.fromkeys(component, frames + below))

        # A guard vouches for the top of its caller's frame, so that frame counts too.
        def use_after_guard(name: str) -> int:
            return self.functions[name].frame + max(
                (use[callee] for callee in self.calls[name]), default=FRAME_OVERHEAD
            )

        path = [max(self.functions, key=use_after_guard)]
        deepest = use_after_guard(path[0])
        if deepest > headroom() - LIBRARY_RESERVE:
            callees = self.calls[path[0]]
            while callees := callees - set(path):
                path.append(max(callees, key=use.__getitem__))
                callees = self.unguarded[path[-1]]
            problems.append(self.describe(f"{deepest} bytes of stack between two guards:", path))
        return Report(problems, sum(function.source != "" for function in self.functions.values()), deepest)
