# Sorting is stable, whichever way the keys are ranked.
def scrambled(count, modulus):
    return [index * 7919 % modulus for index in range(count)]


def check(keys):
    for reverse in (False, True):
        order = sorted(range(len(keys)), key=keys.__getitem__, reverse=reverse)
        assert len(set(order)) == len(keys)
        for index in range(1, len(order)):
            before, after = order[index - 1], order[index]
            low, high = (keys[after], keys[before]) if reverse else (keys[before], keys[after])
            assert low < high or (low == high and before < after)


for count in (7, 280):
    numbers = scrambled(count, 101)
    check([number - 50 for number in numbers])
    check([(number - 50) << 55 for number in numbers])
    check([number << 70 for number in numbers])
    check([number / 4 - 9 if number % 2 else number for number in numbers])
    check(["prefix\u20ac"[: number % 8] + str(number) for number in numbers])
    check([(number % 2 == 0, str(number % 7), -number / 3) for number in numbers])
    check([[number % 3] * (number % 4) for number in numbers])
print(sorted([0.0, -0.0, 0, False]), sorted(["a\0", "a", "\xff", "\u0100", ""]) == ["", "a", "a\0", "\xff", "\u0100"])
# expect: [0.0, -0.0, 0, False] True
print(sorted([3, float("nan"), 1, 2, float("nan"), 0]))  # expect: [3, nan, 1, 2, nan, 0]
