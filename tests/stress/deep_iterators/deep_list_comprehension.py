# expect: ok 200001
# at a million levels: ok 1000001
# Subtree sizes of a path-shaped tree, recursing from a list comprehension.
import sys

sys.setrecursionlimit(10**7)
N = 200_000

children = [[i + 1] for i in range(N)] + [[]]

def size(node):
    return 1 + sum([size(child) for child in children[node]])

print(size(0))
