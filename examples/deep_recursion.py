"""Depth is only memory, also where the recursion passes through native code.

scripts/run examples/deep_recursion.py
"""

import json
import sys
from functools import cache

DEPTH = 200_000
sys.setrecursionlimit(10**7)


@cache
def triangle(number: int) -> int:
    return number and number + triangle(number - 1)


text = "[" * DEPTH + "]" * DEPTH

print(f"A cached function, {DEPTH} calls deep, returns {triangle(DEPTH)}")
print(f"JSON nested {DEPTH} deep survives a round trip: {json.dumps(json.loads(text)) == text}")
