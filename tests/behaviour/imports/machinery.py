# Specs, loaders, finders of the program's own, and a replaced __import__.
import builtins
import importlib.machinery
import importlib.util
import keyword
import sys

print(isinstance(keyword.__spec__, importlib.machinery.ModuleSpec), keyword.__spec__.name, sys.__spec__.origin)
# expect: True keyword built-in
print(importlib.util.find_spec("json").submodule_search_locations is not None, importlib.util.find_spec("absent"))
# expect: True None
print(keyword.__loader__.get_source("keyword").count("softkwlist") > 0, importlib.import_module("colorsys").__name__)
# expect: True colorsys


class Finder:
    def find_spec(self, name, path, target=None):
        return importlib.util.spec_from_loader(name, self) if name == "invented" else None

    def create_module(self, spec):
        return None

    def exec_module(self, module):
        module.answer = 42


sys.meta_path.append(Finder())
print(__import__("invented").answer, __import__("bisect").__name__)  # expect: 42 bisect
original = builtins.__import__
builtins.__import__ = lambda name, *rest: name.upper()
import anything  # noqa: E402

builtins.__import__ = original
print(anything)  # expect: ANYTHING
