"""Recursive generators, drained by sum, any and all."""
from itertools import islice
from math import gcd


def partitions(n, largest):
    if n == 0:
        yield ()
        return
    for part in range(min(n, largest), 0, -1):
        for rest in partitions(n - part, part):
            yield (part,) + rest


def triples(a, b, c, limit):
    """The primitive right triangles below this one in Berggren's tree."""
    if a + b + c > limit:
        return
    yield a, b, c
    yield from triples(a - 2 * b + 2 * c, 2 * a - b + 2 * c, 2 * a - 2 * b + 3 * c, limit)
    yield from triples(a + 2 * b + 2 * c, 2 * a + b + 2 * c, 2 * a + 2 * b + 3 * c, limit)
    yield from triples(2 * b - a + 2 * c, b - 2 * a + 2 * c, 2 * b - 2 * a + 3 * c, limit)


def order(parts):
    result = 1
    for part in parts:
        result = result * part // gcd(result, part)
    return result


def is_spread(parts):
    return all(a - b <= 3 for a, b in zip(parts, islice(parts, 1, None))) and any(part % 7 == 0 for part in parts)


print(sum(order(parts) for parts in partitions(67, 67) if is_spread(parts)))
print(sum(c // abs(a - b) for a, b, c in triples(3, 4, 5, 2_000_000)))
print(max(sum(1 for d in range(1, n) if n % d == 0) for n in range(2, 13000)))
