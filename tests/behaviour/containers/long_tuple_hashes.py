# The hash of a long tuple is remembered, but never for another tuple.
import gc

for start in range(40):
    items = tuple(range(start, start + 40))
    assert hash(items) == hash(items) == hash(tuple(float(item) for item in items))
    if start % 8 == 0:
        gc.collect()


class Counted:
    calls = 0

    def __hash__(self):
        Counted.calls += 1
        return 1


mixed = (*range(40), Counted())
print(hash(mixed) == hash(mixed), Counted.calls)  # expect: True 1
