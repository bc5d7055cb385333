# mypy: ignore-errors
# ruff: noqa: F401
"""What the generated programs may use, and the loop that runs a batch of them. It runs on both interpreters."""

import array
import ast
import bisect
import codecs
import collections
import copy
import csv
import functools
import gc
import heapq
import importlib
import io
import itertools
import json
import math
import pickle
import re
import struct
import sys
import warnings
import weakref
import zlib

# ---- For the programs whose output is compared


def after(value, change):
    print(repr(change(value)))
    return value


def warm(function, *samples):
    """Calls the function often enough for its instructions to specialise, and then with other types."""
    for sample in samples:
        for _ in range(12):
            try:
                result = function(*sample)
            except Exception as error:
                result = error
        print(repr(result))


def throw(kind):
    raise kind("thrown")


def note(value):
    plain = type(value) in (bool, int, float, str, range, list, dict) or type(value).__name__.endswith("Error")
    print(repr(value) if plain else type(value).__name__)


# What must not be finalized while a later program is printing.
survivors = []
calls_left = 0


def special(name, result):
    """A method that says when it is called. In the end it raises, since `__getitem__` could go on for ever."""

    def method(*arguments):
        global calls_left
        calls_left -= 1
        if calls_left < 0:
            raise OverflowError("too many calls")
        print(name, [type(argument).__name__ for argument in arguments])
        return result()

    return method


# ---- For the hostile programs

pending_harm = []


def strike():
    if pending_harm and (harm := pending_harm.pop()):
        try:
            harm()
        except Exception:
            pass
        gc.collect()


def provoke(action, harm, number):
    """Runs the action, with harm done in one or two of its first few callbacks."""
    pending_harm[:] = [harm] * (1 + number % 2) + [None] * (0, 0, 0, 1, 1, 2, 5)[number % 7]
    try:
        action()
    except Exception as error:
        pending_harm.clear()
        examine(error, (str,))
    pending_harm.clear()
    if number % 10 == 0:
        gc.collect()


def striking(result):
    def method(self, *arguments, **keywords):
        strike()
        return result(self)

    return method


def make_hostile_classes():
    turns = itertools.count()
    results = {
        "__eq__ __ne__ __lt__ __gt__ __le__ __ge__ __bool__": lambda self: next(turns) % 3 != 1,
        "__hash__ __index__ __len__ __length_hint__ write readinto": lambda self: 2,
        "__float__": lambda self: 0.5,
        "__repr__ __str__ __format__": lambda self: "e" * 20,
        "__bytes__ __call__ read readline": lambda self: b"(I1\n",
        "__add__ __radd__ __mul__ __rmul__ __getitem__": lambda self: self,
        "__iter__ keys": lambda self: (strike() or type(self)() for _ in range(2)),
        "__reduce_ex__": lambda self: (int, ()),
    }
    methods = {name: striking(result) for names, result in results.items() for name in names.split()}
    hostile_string = {"__eq__": methods["__eq__"], "__hash__": striking(str.__hash__)}
    raw = {name: methods[name] for name in ("write", "readinto")}
    raw |= dict.fromkeys(("readable", "writable", "seekable", "seek", "tell"), striking(lambda self: 1))
    buffer = {
        "__buffer__": striking(lambda self: memoryview(bytearray(b"a" * (1, 999, 0, 8)[next(turns) % 4]))),
        "__release_buffer__": striking(lambda self: None),
    }
    return {
        "B": type("B", (), buffer),
        "E": type("E", (), methods),
        "S": type("S", (str,), hostile_string),
        "Raw": type("Raw", (io.RawIOBase,), raw),
    }


class Plain:
    def __init__(self, names=()):
        for name in names:
            setattr(self, name if isinstance(name, str) else str(name), [name])


def examine(value, ways=(repr, str, hash, len, next, copy.copy, lambda x: x == x, lambda x: next(iter(x)), next)):
    for way in ways:
        try:
            way(value)
        except Exception:
            pass


def wreck(value):
    if isinstance(value, type):
        for name in [name for name in vars(value) if callable(vars(value)[name])]:
            delattr(value, name)
    ways = ("x.clear()", "del x[:]", "x.truncate(0)", "x.close()", "x.release()", "x.detach()", "vars(x).clear()")
    examine(value, [lambda x, way=way: exec(way, {"x": x}) for way in ways])


def grow(value):
    ways = ("x.extend(range(200))", "x.update(dict.fromkeys(range(200)))", "x.write(x.getvalue() * 99)")
    examine(value, [lambda x, way=way: exec(way, {"x": x}) for way in ways])


def name_in(value, number):
    names = sorted(set(dir(value)) - set(dir(object)) | {"__reduce__", "__init__", "__sizeof__"})
    return names[number % len(names)]


def pick(value, number):
    return getattr(value, name_in(value, number))


def call(function, number, *values):
    """Tries choices of the values until the function takes them, so that most calls get past the checks of types."""
    for _ in range(24):
        number = (number * 1103515245 + 12345) % 2**61
        count = (0, 1, 1, 2, 2, 2, 3, 3, 4, 5)[(number >> 8) % 10]
        try:
            return function(*[values[(number >> 7 * place + 16) % len(values)] for place in range(count)])
        except TypeError:
            if not callable(function):
                break
    return function


def restore(value, number, replacement):
    """Gives the object its own state back, with one part replaced."""
    state = list(value.__reduce__()[2])
    state[number % len(state)] = replacement
    value.__setstate__(tuple(state))


def die_beside(neighbour):
    """Starts a search for the dead, from a frame that holds the neighbour."""
    mortal = type("Mortal", (), {"__del__": lambda self: strike()})()
    del mortal


def loop():
    items = []
    items.append(items)
    return items


def caught():
    try:
        throw(KeyError)
    except KeyError as error:
        return error


load = importlib.import_module
DOCUMENT = b"""<!DOCTYPE a [<!ELEMENT a (b|c)*><!ATTLIST a d CDATA "e"><!ENTITY f "<b/>">]><a g="h">i&f;<!--j--></a>"""


def database():
    connection = load("sqlite3").connect(":memory:")
    connection.executescript("create table t(a); insert into t values (zeroblob(9)), ('b')")
    connection.set_progress_handler(strike, 5)
    return connection


def xml_parser():
    parser = load("pyexpat").ParserCreate()
    for name in dir(parser):
        if name.endswith("Handler"):
            setattr(parser, name, lambda *parts: strike())
    return parser


class Loop:
    """An event loop that runs each callback at once."""

    def get_debug(self):
        return strike()

    def call_soon(self, callback, *arguments, context):
        strike()
        callback(*arguments)


async def coroutine():
    await coroutine()


async def stream():
    yield 1


# ---- The batch


def run_batch(programs, marker, before_each):
    global calls_left
    warnings.simplefilter("ignore")
    codecs.register_error("evil", lambda error: strike() or ("?", error.end))
    output, write = sys.stdout, sys.stdout.write
    for program in programs:
        write(marker)
        output.flush()
        before_each()
        calls_left = 300
        try:
            exec(program, globals() | (make_hostile_classes() if "harm" in program else {}))
        except BaseException as error:
            examine(error, [lambda error: write(f"{type(error).__name__}: {error}\n")])
    write(marker)
    output.flush()
