# A death is prompt whatever the frames around it hold.
import collections
import functools
import io
import itertools
import re
import sys
import types
import weakref


class Noisy:
    def __del__(self):
        deaths.append(1)


def generator():
    yield


def die_beside(neighbour):
    mortal = Noisy()
    count = len(deaths)
    del mortal
    return len(deaths) - count


deaths = []
never_run = compile("def inner(): pass", "<text>", "exec")
neighbours = {
    "code": [never_run, never_run.co_consts[0], never_run.replace(co_name="other"), generator.__code__],
    "execution": [generator, generator(), sys._getframe(), types.CellType(), types.ModuleType("empty"), len, [].append],
    "containers": [collections.deque(), collections.OrderedDict(), {}.keys(), memoryview(b""), iter(()), set()],
    "others": [functools.partial(len), itertools.count(), re.match("", ""), io.StringIO(), weakref.ref(Noisy), OSError()],
    "half made": [kind.__new__(kind) for kind in (io.BufferedReader, io.TextIOWrapper, property, super)],
}
for name, group in neighbours.items():
    print(name, {die_beside(each) for each in group})
# expect: code {1}
# expect: execution {1}
# expect: containers {1}
# expect: others {1}
# expect: half made {1}
