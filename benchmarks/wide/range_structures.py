"""Contest data structures: union-find, a Fenwick tree, and a segment tree with lazy updates."""
import random


class DisjointSets:
    def __init__(self, count):
        self.parent = list(range(count))
        self.size = [1] * count

    def find(self, x):
        while self.parent[x] != x:
            self.parent[x] = self.parent[self.parent[x]]
            x = self.parent[x]
        return x

    def union(self, a, b):
        a, b = self.find(a), self.find(b)
        if a == b:
            return False
        if self.size[a] < self.size[b]:
            a, b = b, a
        self.parent[b] = a
        self.size[a] += self.size[b]
        return True


class SegmentTree:
    def __init__(self, count):
        self.best = [0] * (4 * count)
        self.lazy = [0] * (4 * count)

    def push(self, node):
        if self.lazy[node]:
            for child in (2 * node, 2 * node + 1):
                self.best[child] += self.lazy[node]
                self.lazy[child] += self.lazy[node]
            self.lazy[node] = 0

    def add(self, node, low, high, left, right, amount):
        if right < low or high < left:
            return
        if left <= low and high <= right:
            self.best[node] += amount
            self.lazy[node] += amount
            return
        self.push(node)
        middle = (low + high) >> 1
        self.add(2 * node, low, middle, left, right, amount)
        self.add(2 * node + 1, middle + 1, high, left, right, amount)
        self.best[node] = max(self.best[2 * node], self.best[2 * node + 1])

    def query(self, node, low, high, left, right):
        if right < low or high < left:
            return float("-inf")
        if left <= low and high <= right:
            return self.best[node]
        self.push(node)
        middle = (low + high) >> 1
        return max(self.query(2 * node, low, middle, left, right), self.query(2 * node + 1, middle + 1, high, left, right))


def inversions(values):
    tree, count = [0] * (len(values) + 1), 0
    for value in reversed(values):
        i = value
        while i > 0:
            count += tree[i]
            i -= i & -i
        i = value + 1
        while i < len(tree):
            tree[i] += 1
            i += i & -i
    return count


random.seed(3)
n = 20000
edges = sorted((random.randint(1, 10**6), random.randrange(n), random.randrange(n)) for _ in range(2 * n))
sets = DisjointSets(n)
print(sum(weight for weight, a, b in edges if sets.union(a, b)))
tree, answer = SegmentTree(n), 0
for weight, a, b in edges[:10000]:
    if weight % 2:
        tree.add(1, 0, n - 1, min(a, b), max(a, b), weight % 100 - 50)
    else:
        answer += tree.query(1, 0, n - 1, min(a, b), max(a, b))
print(answer, inversions(random.sample(range(n), n)))
