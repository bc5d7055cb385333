# Hot loops over containers that grow, shrink, alias one another and run out.
from array import array
from collections import defaultdict, deque


def shrink(items, alias):
    total = 0
    for index, item in enumerate(items):
        total += item + alias[index // 2]
        if index % 3 == 0:
            alias.pop()
    return total, len(items)


numbers = list(range(200_000))
print(shrink(numbers, numbers))  # expect: (16874850000, 150000)


def tally(keys):
    counts, groups, seen = {}, defaultdict(list), set()
    for key in keys:
        counts[key] = counts.get(key, 0) + 1
        groups[key, -1].append(key)
        groups[key, -2].append(key)
        if (key, 0) not in seen:
            seen.add((key, 0))
    return len(counts), counts[1], len(groups), len(groups[1, -1]), len(seen)


print(tally([number % 1000 - 5 for number in range(100_000)] + [1.0, True, "1", 2**61, (1,)]))
# expect: (1003, 102, 2006, 102, 1003)


def fill(target, values):
    try:
        for index, value in enumerate(values):
            target[index % 4 - 2] = value
    except (OverflowError, ValueError, TypeError) as error:
        return list(target), type(error).__name__


small = [number % 100 for number in range(60_000)]
print(fill(bytearray(4), [*small, 256]), fill(array("b", [0] * 4), [*small, -128, 128]))
# expect: ([98, 99, 96, 97], 'ValueError') ([98, 99, -128, 97], 'OverflowError')
print(fill(array("Q", [0] * 4), [*small, 2**64 - 1, -1]), fill(array("d", [0] * 4), [*small, 0.5, None]))
# expect: ([98, 99, 18446744073709551615, 97], 'OverflowError') ([98.0, 99.0, 0.5, 97.0], 'TypeError')


def drain(size):
    queue, total = deque(range(size)), 0
    try:
        while True:
            total += queue.popleft()
    except IndexError:
        return total


def squares(limit):
    for number in range(limit):
        yield number * number if number < limit - 2 else 2**70 if number % 2 else 0.5


def last(items):
    for item in items:  # noqa: B007
        pass
    return item


print(drain(100_000), sum(squares(100_000)), last(squares(100_000)), sum(2**61 for _ in range(99_999)))
# expect: 4999950000 1.1805919540257452e+21 1180591620717411303424 230581995078360181506048


def compare(words):
    return sum((word == "ab") + (word[-1:] == "") + sum(ord(letter) for letter in word) for word in words)


print(compare(["ab", "a" + "c", "b"] * 20_000 + ["", "aж", "".join("ab"), "\xff"]))  # expect: 9801627

table = dict.fromkeys(range(30), "inner")


def search(_):
    return [value for _key, value in table.items()]


def unpack(rows):
    return [second for _first, second in rows]


for _ in range(100):
    unpack(zip(range(300), map(search, range(300)), strict=False))
try:
    unpack(zip(range(5), map(search, range(5)), range(5), strict=False))
except ValueError as error:
    print(error)  # expect: too many values to unpack (expected 2, got 3)
