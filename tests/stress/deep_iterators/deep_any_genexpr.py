# expect: ok False 200001
# at a million levels: ok False 1000001
# A search of a whole path for a node that is not on it, by any() over a generator expression.
import sys

sys.setrecursionlimit(10**7)
N = 200_000

edges = {i: [max(i - 1, 0), min(i + 1, N)] for i in range(N + 1)}
seen = set()

def reaches(node):
    seen.add(node)
    return node == -1 or any(reaches(n) for n in edges[node] if n not in seen)

print(reaches(0), len(seen))
