"""Importing, compiling and defining classes, which are most of a short job."""
import ast
import importlib
import inspect
import io
import typing
import unittest
from collections import namedtuple
from dataclasses import make_dataclass

NAMES = """argparse bisect calendar collections configparser contextlib copy csv dataclasses datetime difflib enum
fractions functools heapq inspect json.decoder logging pathlib pprint random statistics string textwrap typing""".split()
size = 0
for name in NAMES:
    source = inspect.getsource(importlib.import_module(name))
    for _ in range(3):
        size += len(compile(source, name, "exec").co_names)
    if len(source) < 20000:
        size += sum(isinstance(node, ast.Call) for node in ast.walk(ast.parse(source)))

SOLUTION = """
from typing import List, Optional
import math, collections
class Solution:
    def answer(self, numbers: List[int], limit: Optional[int] = {0}) -> int:
        return sum(n for n in numbers if n < limit)
result = Solution().answer([1, 2, 3, {0}])
"""
for n in range(1500):
    namespace = {}
    exec(SOLUTION.format(n), namespace)
    size += namespace["result"] + eval(f"({n} + 2) * 3 - len('abc')")
for n in range(100):
    size += len(repr(make_dataclass("Row", [("a", int), ("b", typing.Dict[str, int])])(n, {})))
    size += len(namedtuple("Pair", ["x", "y"])(n, n)._asdict())


class Checks(unittest.TestCase):
    def test_lists(self):
        for n in range(2000):
            with self.subTest(n=n), self.assertRaises(ValueError):
                self.assertEqual([n] * 3, [n, n, n])
                [].index(n)


outcome = unittest.TextTestRunner(io.StringIO()).run(unittest.defaultTestLoader.loadTestsFromTestCase(Checks))
print(size, outcome.wasSuccessful())
