"""Lets a program import its own modules, and lets them stand in for those that the server has loaded."""

import os
import sys
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import spec_from_file_location

from .channel import Channel, Order

# CPython has these before any program starts, so no file can take their place.
EARLY_MODULES = {*sys.builtin_module_names, "__main__", "abc", "codecs", "encodings", "io", "os", "site", "stat"}


def is_within(path: str, folders: list[str]) -> bool:
    return any((path + "/").startswith(folder.rstrip("/") + "/") for folder in folders)


class ServedLoader(SourceFileLoader):
    def __init__(self, name: str, path: str, source: bytes) -> None:
        super().__init__(name, path)
        self.source = source

    def get_data(self, path: str) -> bytes:
        return self.source if path == self.path else super().get_data(path)

    def path_stats(self, path: str) -> dict[str, float]:
        raise OSError("there is no bytecode to compare it with")


class ServedFolder:
    """A single run may import from its own folder, but not read it. So the supervisor reads the source for it."""

    def __init__(self, folder: str, channel: Channel) -> None:
        self.folder = folder
        self.channel = channel

    def find_spec(self, name: str, target: object = None) -> ModuleSpec | None:
        stem = f"{self.folder}/{name.rpartition('.')[2]}"
        for path in (f"{stem}/__init__.py", f"{stem}.py"):
            for source in self.channel.ask("source", path):
                return spec_from_file_location(name, path, loader=ServedLoader(name, path, source))
        if not self.channel.ask("source", stem):
            return None
        portion = ModuleSpec(name, None)
        portion.submodule_search_locations = [stem]
        return portion


def serve_folders(folders: list[str], visible_paths: list[str], channel: Channel) -> None:
    def find_finder(entry: str) -> ServedFolder:
        folder = os.path.abspath(entry)
        if not is_within(folder, folders) or is_within(folder, visible_paths):
            raise ImportError("it is for the usual finder")
        return ServedFolder(folder, channel)

    sys.path_hooks.insert(0, find_finder)


def open_own_folder(order: Order, visible_paths: list[str], channel: Channel) -> None:
    sys.path.insert(0, order.first_path)
    names = {name.partition("/")[0].removesuffix(".py") for name in order.file_names}
    if order.served_folders:
        serve_folders(order.served_folders, visible_paths, channel)
        names = {name.partition(".")[0] for name in sys.modules}
    for name in (names & sys.modules.keys()) - EARLY_MODULES:
        spec = PathFinder.find_spec(name, [order.first_path])
        if spec is not None and spec.origin is not None:
            for loaded in [loaded for loaded in sys.modules if loaded.partition(".")[0] == name]:
                del sys.modules[loaded]
