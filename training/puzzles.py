"""Recursion: plain, memoised, backtracking and deep."""
import sys
from functools import cache, lru_cache


def hanoi(n, source, target, spare):
    return 0 if n == 0 else hanoi(n - 1, source, spare, target) + 1 + hanoi(n - 1, spare, target, source)


@cache
def partitions(n, largest):
    if n == 0:
        return 1
    if n < 0 or largest == 0:
        return 0
    return partitions(n - largest, largest) + partitions(n, largest - 1)


@lru_cache(maxsize=512)
def exchange(n):
    return n if n < 12 else max(n, exchange(n // 2) + exchange(n // 3) + exchange(n // 4))


def brackets(opened, closed, text, results):
    if not opened and not closed:
        results.append(text)
    if opened:
        brackets(opened - 1, closed + 1, text + "(", results)
    if closed:
        brackets(opened, closed - 1, text + ")", results)
    return results


def subsets(items, target):
    chosen, found = [], []

    def extend(start, left):
        nonlocal calls
        calls += 1
        if left == 0:
            found.append(chosen[:])
        for i in range(start, len(items)):
            if items[i] > left:
                break
            chosen.append(items[i])
            extend(i + 1, left - items[i])
            chosen.pop()

    calls = 0
    extend(0, target)
    return calls, len(found)


def stairs(n, memo):
    if n in memo:
        return memo[n]
    memo[n] = (stairs(n - 1, memo) + stairs(n - 2, memo)) % 9973
    return memo[n]


sys.setrecursionlimit(10**6)
print(hanoi(20, "a", "b", "c"), partitions(330, 330), sum(exchange(n * 977) for n in range(4000)))
print(len(brackets(11, 0, "", [])), subsets(list(range(1, 50)), 75), stairs(150000, {0: 1, 1: 1}))
