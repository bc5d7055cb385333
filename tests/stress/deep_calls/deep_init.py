# expect: ok 200001
# at a million levels: ok 1000001
# A constructor that constructs its child.
import sys

sys.setrecursionlimit(10**7)
N = 200_000

class Tree:
    def __init__(self, height):
        self.child = Tree(height - 1) if height else None
        self.size = 1 + (self.child.size if height else 0)

print(Tree(N).size)
