# Functions that take many items at once give what a plain loop gives, from every kind of source.
from collections import deque
from operator import itemgetter

big = 2**62
for items in [], [1, True, big - 1, 5, -big, 2.5, 1, 1e300, 1e300, 0.5], [0.5, 1, 2], list(range(-1500, 1500)):
    total = 0
    for item in items:
        total += item
    for make in list, tuple, iter, deque, lambda given: (item for item in given):
        assert sum(make(items)) == total and list(make(items)) == items
        assert max(make(items), default=None) == (sorted(items)[-1] if items else None)
        assert min(make(items), default=None) == (sorted(items)[0] if items else None)

print(sum(b"\xff" * 2000), sum(range(10, 0, -3)), max("aтé"), list("aт"), tuple(b"ab"))  # expect: 510000 22 т ['a', 'т'] (97, 98)
print(sum([], True), sum([-0.0], -0.0), max([1, 1.0, True]), max([0.0, -0.0]), min([-0.0, 0.0]))  # expect: True -0.0 1 0.0 -0.0
print(any([0, False, "", 3]), all([1, True, 0]), any(range(1)), all(b"a\0"))  # expect: True False False False

# They take no more than they need.
source = (number for number in [0, 0, 7, 8, 9])
print(any(source), list(source))  # expect: True [8, 9]

# A generator sees the list that it is extending.
seen = [1]
seen.extend(len(seen) for _ in range(3))
print(seen)  # expect: [1, 1, 2, 3]

table = dict.fromkeys("abcd", 0) | {"c": 1}
del table["b"]
print(list(table.keys()), list(table.values()), list(frozenset({3})), list(set()))  # expect: ['a', 'c', 'd'] [0, 1, 0] [3] []
print(list(reversed("aт")), list(reversed((1, 2))), list(reversed(b"ab")))  # expect: ['т', 'a'] [2, 1] [98, 97]
print(["ab", "т", "", "ac"].index("ac"), "" in ["a", ""], [0] * 600 + [1] < [0] * 600 + [2])  # expect: 3 True True
print(sorted([1, 1.0, True, 2]), sorted([(1, "a"), (1, "b"), (0, "c")]))  # expect: [1, 1.0, True, 2] [(0, 'c'), (1, 'a'), (1, 'b')]
print(itemgetter(0, -1)([1, 2, 3]), itemgetter(-2)((1, 2)))  # expect: (1, 3) 1
try:
    itemgetter(-3)((1, 2))
except IndexError as error:
    print(error)  # expect: tuple index out of range
