# Floats that are kept unboxed still have their edges, and a NaN its identity.
import math


def add(items):
    total = 0
    for item in items:
        total += item * 0.5
    return total


many = [1.5] * 150_000
print(add(many), add([*many, 1e300]), add([*many, 2**53 + 1]), add([*many, math.inf, -math.inf]))
# expect: 112500.0 5e+299 4503599627482996.0 nan
print(add([1e-320] * 1000), add([-0.0]), add([]))  # expect: 4.999944e-318 0.0 0


def keep(items):
    kept, last = [], 0.0
    for item in items:
        last = item - item
        kept.append(last)
    return last in kept, last is kept[-1], last == last


print(keep(many), keep([*many, math.inf]))  # expect: (True, True, True) (True, True, False)


def convert(items):
    return sum(int(item) + math.floor(item) + math.ceil(item) + (min(item, 0.0) < max(item, -1.0)) for item in items)


print(convert([*many, -2.5, -0.0, 4e18, 1e19, -1e19]))  # expect: 12000000000000749997
for bad in (0.0, 0):
    try:
        sum(1 / item for item in [*many, bad])
    except ZeroDivisionError as error:
        print(error)
# expect: division by zero
# expect: division by zero


def twins(items):
    left = right = total = 1.0
    for item in items:
        total += left + right
        left = right = item - item
    return left is right, [left] == [right]


print(twins([*many, math.inf]))  # expect: (True, True)


def least(rows):
    check = 0
    for row in rows:
        best, total = math.inf, 0
        for item in row:
            best = min(best, item)
            total += item * 0.5 if item != 7 else 0
        check += total + max(-1, best if row else 0.5)
    return check, best, total


print(least([[3, 2.0, 2], [], [4, 5], [1.5]] * 20_000 + [[7, 7]]))  # expect: (335007.0, 7, 0)


def is_same(first, second):
    return first is second


def count_shared_nans(number, packed):
    count = 0
    for turn in range(50_000):
        count += is_same(number - number, number - number) + is_same(packed[turn & 1], packed[turn & 1])
    return count


print(count_shared_nans(math.inf, __import__("array").array("d", [math.nan] * 2)))  # expect: 0
