# expect: ok 200000
# at a million levels: ok 1000000
# A property that reads the same property of the parent.
import sys

sys.setrecursionlimit(10**7)
N = 200_000

class Node:
    def __init__(self, parent):
        self.parent = parent

    @property
    def depth(self):
        return 0 if self.parent is None else self.parent.depth + 1

node = Node(None)
for _ in range(N):
    node = Node(node)
print(node.depth)
