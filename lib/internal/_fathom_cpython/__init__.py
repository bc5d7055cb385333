"""The fork server that a real CPython runs, for --python. src/workers/cpython is the other end.

This file is also the program that CPython starts with. It receives the rest of the package, with _fathom_trial and
_fathom_session.
"""

import sys

if __name__ == "__main__" and not sys.path[0]:
    del sys.path[0]  # a single run's working folder must not stand in for the library

import builtins
import struct
from importlib.machinery import ModuleSpec
from os import read
from types import ModuleType

LENGTH = struct.Struct("Q")


def read_exactly(descriptor: int, size: int) -> bytes:
    parts = []
    while size:
        parts.append(read(descriptor, min(size, 1 << 20)))
        if not parts[-1]:
            raise EOFError("the supervisor has gone")
        size -= len(parts[-1])
    return b"".join(parts)


def receive(descriptor: int) -> list[bytes]:
    """A list of texts, as src/workers/child/protocol.cpp encodes it."""
    message = read_exactly(descriptor, *LENGTH.unpack(read_exactly(descriptor, LENGTH.size)))
    texts = []
    position = LENGTH.size
    while position < len(message):
        start = position + LENGTH.size
        position = start + LENGTH.unpack_from(message, position)[0]
        texts.append(message[start:position])
    return texts


class SentModules:
    """Finds and loads them."""

    def __init__(self, texts: list[bytes]) -> None:
        self.sources = {name.decode(): source for name, source in zip(texts[::2], texts[1::2], strict=True)}

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name not in self.sources:
            return None
        return ModuleSpec(name, self, is_package="." not in name)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        name = module.__name__
        filename = f"<fathom>/{name.replace('.', '/') if '.' in name else name + '/__init__'}.py"
        if name.startswith("_fathom_cpython"):
            vars(module)["__builtins__"] = vars(builtins).copy()  # a program may change the real ones
        exec(compile(self.sources[name], filename, "exec"), vars(module))


def start() -> None:
    finder = SentModules(receive(0))
    sys.meta_path.insert(0, finder)
    from _fathom_cpython.server import Server

    server = Server()
    sys.meta_path.remove(finder)
    server.serve()


if __name__ == "__main__":
    start()
