# A lazy import loads its module when the name is first read.
import os
import sys

os.mkdir("pack")
for path, text in {
    "first.py": "print('first runs'); value = 1; other = 2",
    "listed.py": "print('listed runs')",
    "chained.py": "raise ValueError(1) from KeyError()",
    "pack/__init__.py": "print('pack runs')\nlazy from . import own\nlazy from first import other",
    "pack/own.py": "print('own runs')",
    "pack/left.py": "print('left runs')",
    "pack/right.py": "print('right runs')",
}.items():
    with open(path, "w") as file:
        file.write(text)
sys.path.insert(0, os.getcwd())

lazy from first import value, other
print(globals()["value"], "first" in sys.modules, "first.value" in sys.lazy_modules)
# expect: <lazy_import 'first.value'> False True
print(value, globals()["value"], globals()["other"], "first" in sys.lazy_modules)
# expect: first runs
# expect: 1 1 <lazy_import 'first.other'> False

lazy import pack.left
lazy import pack.right
print(pack.left.__name__, "pack.right" in sys.modules)
# expect: pack runs
# expect: left runs
# expect: pack.left False
print(pack.own.__name__, pack.other)
# expect: own runs
# expect: pack.own 2
lazy import pack.right as right
print(globals()["right"].resolve().__name__)
# expect: right runs
# expect: pack.right


def read():
    return name


name = 1
print([read() for _ in range(3)])  # expect: [1, 1, 1]
lazy import colorsys as name
print(read().__name__)  # expect: colorsys

lazy import absent
for _ in range(2):
    try:
        absent
    except ModuleNotFoundError as error:
        print(error, "|", error.__cause__, error.__cause__.__traceback__.tb_lineno)
# expect: No module named 'absent' | lazy import of 'absent' raised an exception during resolution 50
# expect: No module named 'absent' | lazy import of 'absent' raised an exception during resolution 50

lazy import chained
try:
    chained
except ValueError as error:
    print(error.__notes__[0].partition(" at ")[0])  # expect: lazy import of 'chained' declared in <module>

__lazy_modules__ = ["listed"]
import listed
print("declared")  # expect: declared
listed  # expect: listed runs

sys.set_lazy_imports_filter(lambda *arguments: print(arguments))
lazy from graphlib import CycleError  # expect: ('__main__', 'graphlib', ('CycleError',))
sys.set_lazy_imports_filter(None)
print("graphlib" in sys.modules, CycleError.__name__)  # expect: True CycleError

for source in "def f():\n lazy import a", "class A:\n lazy from a import b", "try:\n lazy import a\nfinally: pass", "lazy from a import *":
    try:
        compile(source, "", "exec")
    except SyntaxError as error:
        print(error.msg)
# expect: lazy import not allowed inside functions
# expect: lazy from ... import not allowed inside classes
# expect: lazy import not allowed inside try/except blocks
# expect: lazy from ... import * is not allowed
# ruff: noqa: E402, F401, F811
