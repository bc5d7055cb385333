# When a constructor fails, a subclass's finalizer never meets a half-made iterator.
import contextlib
import gc
import itertools as it


def use(self):
    with contextlib.suppress(StopIteration):
        next(self)
    self.__reduce__()


failures = 0
for base in (zip, map, filter, it.takewhile, it.compress, it.accumulate, it.zip_longest):
    try:
        type("Derived", (base,), {"__del__": use})(1, 2)
    except TypeError:
        failures += 1
gc.collect()
print(failures)  # expect: 7
