# A finalizer never sees an object that a built-in constructor left half made.
# fathom-only: CPython dies of a segmentation fault here
import gc
import itertools

made = []
for base in (enumerate, zip, map, filter, itertools.islice, itertools.cycle, reversed):
    try:
        subclass = type("Subclass", (base,), {"__del__": lambda self: made.append(list(self))})
        subclass(1, 2)
    except TypeError:
        pass
gc.collect()
print(made)  # expect: []
