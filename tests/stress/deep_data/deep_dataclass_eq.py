# expect: ok True False
# at a million levels: ok True False
# The generated __eq__ of a dataclass, along a linked list.
import sys
from dataclasses import dataclass

sys.setrecursionlimit(10**7)
N = 200_000

@dataclass
class Link:
    value: int
    rest: object

def build(last):
    head = Link(last, None)
    for i in range(N):
        head = Link(i, head)
    return head

print(build(0) == build(0), build(0) == build(1))
