# Sets of numbers and tuples iterate in CPython's order, after every kind of operation.
first = set(range(0, 200, 17))
second = set([34, -5, 1000, 8, 16, 51, 2**40])  # noqa: C405
print(first)  # expect: {0, 34, 68, 102, 136, 170, 17, 51, 85, 119, 153, 187}
print(second, second.copy())
# expect: {1099511627776, 34, 1000, 8, 16, 51, -5} {1099511627776, 16, 34, 51, 1000, 8, -5}
print(first | second)
# expect: {0, 1099511627776, 68, 136, 8, 16, 17, 85, 153, 34, 102, -5, 1000, 170, 51, 119, 187}
print(first & second, second - first, first.intersection([51, 0, 34]))
# expect: {34, 51} {1099511627776, 1000, 8, 16, -5} {0, 34, 51}
print(first ^ second)  # expect: {1099511627776, 0, 68, 8, 136, 16, 17, 85, 153, 102, 1000, 170, 187, 119, -5}
first.discard(17)
first.add(49)
print(first.pop(), first.pop(), first)  # expect: 0 34 {68, 102, 136, 170, 49, 51, 85, 119, 153, 187}
first -= second
first.update({1: 2, 64: 3}, [0.5])
print(first)  # expect: {0.5, 1, 64, 68, 102, 136, 170, 49, 85, 119, 153, 187}
print({(x, -x) for x in range(6)})  # expect: {(2, -2), (5, -5), (0, 0), (3, -3), (4, -4), (1, -1)}
print(hash(frozenset()), hash(frozenset(second)), {frozenset([x]) for x in range(4)})
# expect: 133146708735736 5456993720753653627 {frozenset({3}), frozenset({2}), frozenset({1}), frozenset({0})}
