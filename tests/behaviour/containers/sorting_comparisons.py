# A sort compares the same pairs as CPython's, in the same order. With NaNs or sets that decides the result.
import random
import zlib


class Watched:
    seen = []

    def __init__(self, value):
        self.value = value

    def __lt__(self, other):
        Watched.seen.append((self.value, other.value))
        return self.value < other.value


def compare(values):
    Watched.seen.clear()
    items = [Watched(value) for value in values]
    assert sorted(items) == sorted(items, key=lambda item: item.value)
    return len(Watched.seen), zlib.crc32(repr(Watched.seen).encode())


print(compare([3, 3, 2, 2, 2, 1, 4, 5, 0]))
print(compare([1, 1, 2, 0]))
generator = random.Random(1)
for size in (7, 63, 64, 315, 2113):
    shuffled = [generator.randrange(size // 3) for _ in range(size)]
    print(compare(shuffled), compare(sorted(shuffled, reverse=True) + shuffled))
nan = float("nan")
print(sorted([3.0, 2.0, nan, 1.0, nan, 0.5, 4.0]))
print(sorted([{1, 2}, {1}, {3}, set(), {1, 2, 3}]))
# expect: (17, 3669618971)
# expect: (6, 2613625200)
# expect: (12, 1939593749) (29, 776908454)
# expect: (291, 795318377) (515, 2877799953)
# expect: (308, 4205563328) (542, 1952750947)
# expect: (2213, 430724519) (3359, 2294485792)
# expect: (20694, 1810019506) (28465, 2847421276)
# expect: [2.0, nan, 1.0, nan, 0.5, 3.0, 4.0]
# expect: [set(), {1}, {3}, {1, 2}, {1, 2, 3}]
