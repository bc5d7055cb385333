# Handlers that answer RecursionError by recursing. CPython 3.9 aborts on the first two.
import sys

sys.setrecursionlimit(50)


def is_sorted(items):
    try:
        return items.keys()[0] > 0
    except:  # noqa: E722
        return not is_sorted(items)


def always_raises(after_catch):
    try:
        raise Exception
    except:  # noqa: E722
        after_catch()
        return always_raises(after_catch)


def nothing():
    pass


def compares():
    return [] == [0]


for start in [lambda: is_sorted([1]), lambda: always_raises(nothing), lambda: always_raises(compares)]:
    try:
        start()
    except RecursionError:
        print("RecursionError")  # expect: RecursionError
        # expect: RecursionError
        # expect: RecursionError


# A handler that needs more frames than the body is reached several times before it gets through.
def dive(depth):
    if depth:
        dive(depth - 1)


def probe():
    global catches
    try:
        dive(3)
        probe()
    except RecursionError:
        catches += 1
        dive(10)


catches = 0
probe()
print(catches)  # expect: 9
