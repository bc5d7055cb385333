# enumerate, zip, map, filter, reversed and both forms of iter.
def show_error(action):
    try:
        action()
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


class Squares:
    def __len__(self):
        return 3

    def __getitem__(self, index):
        return [0, 1, 4][index]


print(list(enumerate("ab", 2**62 - 1)))  # expect: [(4611686018427387903, 'a'), (4611686018427387904, 'b')]
print(list(zip("abc", range(2), strict=False)), list(map(pow, [2, 3], [3, 2])), list(filter(None, [0, 1, ""])))
# expect: [('a', 0), ('b', 1)] [8, 9] [1]
print(list(Squares()), list(reversed(Squares())), list(iter([1, 2, 3].pop, 1)))  # expect: [0, 1, 4] [4, 1, 0] [3, 2]
print(list(map(next, [iter([1]), iter([]), iter([2])])), next(iter(()), "none"))  # expect: [1] none
show_error(lambda: list(zip("ab", "a", strict=True)))
# expect: ValueError: zip() argument 2 is shorter than argument 1
show_error(lambda: list(zip("a", "a", "ab", strict=True)))
# expect: ValueError: zip() argument 3 is longer than arguments 1-2
show_error(lambda: reversed({1}))  # expect: TypeError: 'set' object is not reversible
show_error(lambda: next([]))  # expect: TypeError: 'list' object is not an iterator
