"""Depth is only memory, also where the recursion passes through native code.

scripts/run examples/deep_recursion.py
"""

import sys
from functools import cache

DEPTH = 200_000
sys.setrecursionlimit(10**7)


@cache
def triangle(number: int) -> int:
    return number and number + triangle(number - 1)


nested: list[object] = []
for _ in range(DEPTH):
    nested = [nested]

print(f"A cached function, {DEPTH} calls deep, returns {triangle(DEPTH)}")
print(f"A list nested {DEPTH} deep has a repr of {len(repr(nested))} characters")
