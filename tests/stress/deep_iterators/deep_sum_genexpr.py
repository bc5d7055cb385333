# expect: ok 400001
# at a million levels: ok 2000001
# Node count of a comb-shaped tree, by sum() over a generator expression.
import sys

sys.setrecursionlimit(10**7)
N = 200_000

def children(node):
    return [0, node - 1] if node else []

def count(node):
    return 1 + sum(count(child) for child in children(node))

print(count(N))
