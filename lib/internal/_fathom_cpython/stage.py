"""What a program finds as it starts, in a trial or in a session."""

import builtins
import linecache
import sys
from importlib.machinery import BuiltinImporter
from importlib.util import decode_source
from types import CodeType, ModuleType

from . import imports, packages, streams
from .channel import Channel, Order


def set_stage(order: Order, channel: Channel, visible_paths: list[str]) -> None:
    channel.streams = streams.open_standard_streams()
    if b"/dev/std" in order.source + order.prelude:
        streams.provide_stream_files()
    packages.seed_generators(order.seed)
    imports.open_own_folder(order, visible_paths, channel)
    sys.argv = order.arguments
    if hasattr(sys, "set_int_max_str_digits"):
        sys.set_int_max_str_digits(order.int_digits_limit and max(order.int_digits_limit, 640))


def make_main_module() -> ModuleType:
    main = sys.modules["__main__"] = ModuleType("__main__")
    vars(main).update(__builtins__=builtins, __loader__=BuiltinImporter)
    if sys.version_info < (3, 14):
        vars(main).update(__annotations__={})
    return main


def show_source(source: str, filename: str) -> list[str]:
    """Tracebacks and `inspect` find its lines, although it is no file."""
    lines = [line + "\n" for line in source.removesuffix("\n").split("\n")]
    linecache.cache[filename] = (len(source), None, lines, filename)
    return lines


def compile_shown(source: bytes, filename: str) -> CodeType:
    code = compile(source, filename, "exec", dont_inherit=True)
    if filename not in ("<string>", "<stdin>"):
        show_source(decode_source(source), filename)
    return code
