# A set takes a generator's keys one at a time, even where an int meets a key of the program's with the same hash.
class One:
    def __hash__(self):
        return 1

    def __eq__(self, other):
        print("compared with", other)
        return other == 1


print(len(set(key for key in [One(), -1, -2, 1, "a", "a" * 2, "aa", 2.0, 2])))
# expect: compared with 1
# expect: 6

growing = set()
growing.update(len(growing) for _ in range(20))
print(growing == set(range(20)))  # expect: True
