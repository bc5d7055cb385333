"""The half of scripts/speed/sweep that runs inside each runtime. It reads request.json and writes answer.json."""

import ast
import json
import re
import struct
import sys
import types
import zlib
from itertools import repeat
from time import process_time

import inputs

UNROLLING = 8  # hides the loop's own cost from a short statement


def prepare(setup, size):
    namespace = {**vars(inputs), "__name__": "inputs", "n": size}
    exec(setup, namespace)
    return namespace


def variables_of(statement, namespace):
    return sorted(set(re.findall(r"(?<!\.)\b\w+", statement)) & namespace.keys())


def describe(value):
    """A repr without what differs between runs or versions: addresses, the order of sets, and the like."""
    if isinstance(value, (set, frozenset)):
        return repr(sorted(map(repr, value)))
    if isinstance(value, int):
        return hex(value)
    if isinstance(value, (types.ModuleType, types.CodeType, struct.Struct)) or callable(value):
        return ""
    return re.sub(r"<[\w.]+[ :][^<>]*>", "<>", repr(value))


def compute(statement, namespace):
    *steps, last = ast.parse(statement).body
    is_expression = isinstance(last, ast.Expr)
    exec(compile(ast.Module(steps if is_expression else [*steps, last], []), "<case>", "exec"), namespace)
    value = eval(compile(ast.Expression(last.value), "<case>", "eval"), namespace) if is_expression else None
    text = " ".join(map(describe, [value, *(namespace[name] for name in variables_of(statement, namespace))]))
    return f"{zlib.crc32(text.encode(errors='replace')):08x} {text[:100]!a}"


def make_timer(statement, namespace, copies):
    """A function that times so many turns of a loop, in which the case's variables are local."""
    parameters = "".join(f", {name}={name}" for name in variables_of(statement, namespace))
    body = f"\n{statement}".replace("\n", "\n        ") * copies
    exec(f"def _loop(_turns{parameters}):\n    for _turn in _turns:{body}", namespace)
    loop = namespace["_loop"]

    def timer(turns):
        start = process_time()
        loop(repeat(None, turns))
        return process_time() - start

    return timer


def least_time(statement, namespace, seconds, repeats):
    timer, copies, turns = make_timer(statement, namespace, 1), 1, 1
    while (spent := timer(turns)) < seconds / 10:
        turns *= 4
    times = [spent] if spent >= seconds else []
    turns = max(turns if times else 1, round(turns * seconds / spent))
    if turns >= 100 * UNROLLING:
        timer, copies, turns = make_timer(statement, namespace, UNROLLING), UNROLLING, turns // UNROLLING
    times += [timer(turns) for _ in range(repeats - len(times))]
    return min(times) / turns / copies


def time_case(setup, statement, size, seconds, repeats):
    try:
        namespace = prepare(setup, size)
        result = compute(statement, namespace)
        return least_time(statement, namespace, seconds, repeats), result
    except Exception as error:
        return 1.0, f"raised {error!r}"
    finally:
        sys.stdin, sys.stdout = sys.__stdin__, sys.__stdout__


class CallNoter(ast.NodeTransformer):
    """Turns f(x) into _note(f)(x)."""

    def visit_Call(self, node):
        self.generic_visit(node)
        node.func = ast.Call(ast.Name("_note", ast.Load()), [node.func], [])
        return node


def identify(callee):
    """A method as its class holds it; anything else as it is."""
    receiver = getattr(callee, "__self__", None)
    if receiver is None or isinstance(receiver, types.ModuleType):
        return callee
    for owner in (receiver.__mro__ if isinstance(receiver, type) else ()) + type(receiver).__mro__:
        if callee.__name__ in vars(owner):
            return vars(owner)[callee.__name__]
    return callee


def native_callables():
    """The functions and constructors of every native module, and the public methods of every native class."""
    found = {}
    for module_name in sys.builtin_module_names:
        for name, value in vars(__import__(module_name)).items():
            has_constructor = isinstance(value, type) and isinstance(vars(value).get("__new__"), types.BuiltinFunctionType)
            if not name.startswith("__") and (has_constructor or isinstance(value, types.BuiltinFunctionType)):
                found[f"{module_name}.{name}"] = value
    classes = [object]
    for owner in classes:
        classes += type.__subclasses__(owner)
        for name, value in vars(owner).items():
            function = value.__func__ if isinstance(value, staticmethod) else value
            is_native = isinstance(function, (types.MethodDescriptorType, types.ClassMethodDescriptorType, types.BuiltinFunctionType))
            if is_native and not name.startswith("_") and getattr(function, "__qualname__", "").startswith(f"{owner.__name__}."):
                found[f"{owner.__module__}.{owner.__name__}.{name}"] = function
    return found


def cover(cases):
    called = {}

    def note(callee):
        function = identify(callee)
        called[id(function)] = function
        return callee

    for setup, statement, size in cases:
        tree = ast.fix_missing_locations(CallNoter().visit(ast.parse(statement)))
        try:
            exec(compile(tree, "<case>", "exec"), {**prepare(setup, size), "_note": note})
        except Exception:
            pass  # reported when it was timed
    return {name: id(value) in called for name, value in native_callables().items()}


def main():
    with open("request.json") as file:
        request = json.load(file)
    with open("answer.json", "w") as file:
        if request["task"] == "cover":
            json.dump(cover(request["cases"]), file)
        else:
            json.dump([time_case(*case, request["seconds"], request["repeats"]) for case in request["cases"]], file)


main()
