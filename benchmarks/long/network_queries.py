"""Classes over lists: disjoint sets and a Fenwick tree, driven by a lagged Fibonacci generator."""
from collections import deque


class DisjointSets:
    __slots__ = ("parent", "size")

    def __init__(self, n):
        self.parent = list(range(n))
        self.size = [1] * n

    def find(self, x):
        while self.parent[x] != x:
            self.parent[x] = self.parent[self.parent[x]]
            x = self.parent[x]
        return x

    def join(self, a, b):
        if self.size[a] < self.size[b]:
            a, b = b, a
        self.parent[b] = a
        self.size[a] += self.size[b]
        return self.size[a]


class Fenwick:
    def __init__(self, n):
        self.n = n
        self.tree = [0] * (n + 1)

    def add(self, i, delta):
        while i <= self.n:
            self.tree[i] += delta
            i += i & -i

    def prefix(self, i):
        total = 0
        while i > 0:
            total += self.tree[i]
            i -= i & -i
        return total


def lagged(modulus):
    window = deque((100003 - 200003 * k + 300007 * k**3) % modulus for k in range(1, 56))
    while True:
        window.append((window[0] + window[31]) % modulus)
        yield window.popleft()


def main(n=1_000_000, calls=2_200_000):
    sets, by_size, stream = DisjointSets(n), Fenwick(n), lagged(n)
    by_size.add(1, n)
    answer = 0
    for _ in range(calls):
        a, b = sets.find(next(stream)), sets.find(next(stream))
        if a != b:
            by_size.add(sets.size[a], -1)
            by_size.add(sets.size[b], -1)
            by_size.add(sets.join(a, b), 1)
        answer += by_size.prefix(next(stream) + 1)
    print(answer, max(sets.size))


main()
