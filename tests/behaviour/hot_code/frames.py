# Calls that are inlined still have their frames, their variables and their depth.
import sys
import traceback


def look(turn):
    frame = sys._getframe(1)
    return frame.f_code.co_name, frame.f_back.f_code.co_name, dict(frame.f_locals), frame.f_back.f_locals["pair"], turn


def inner(turn, half):
    unused = half * 2  # noqa: F841
    return look(turn) if turn % 50_000 == 49_999 else None


def outer():
    for turn in range(100_000):
        pair = (turn, turn / 4)
        seen = inner(pair[0], pair[1])
    return seen


print(outer())
# expect: ('inner', 'outer', {'turn': 99999, 'half': 24999.75, 'unused': 49999.5}, (99999, 24999.75), 99999)


def poke():
    sys._getframe(1).f_locals["step"] = "x"


def poked():
    step = 1
    for turn in range(100_000):
        if turn % 9000 == 0:
            abs(turn) if turn < 99_000 else poke()
        result = step * 2
    return result


print(poked())  # expect: xx


def divide(left, right):
    return left // right


def fail():
    for turn in range(100_000, -1, -1):
        divide(1, turn)


try:
    fail()
except ZeroDivisionError as error:
    print([(frame.f_code.co_name, frame.f_locals) for frame, _ in traceback.walk_tb(error.__traceback__)][1:])
# expect: [('fail', {'turn': 0}), ('divide', {'left': 1, 'right': 0})]


def dive(depth):
    global deepest
    deepest = depth
    return dive(depth + 1) + 1


depths = set()
for _ in range(300):
    try:
        dive(0)
    except RecursionError:
        depths.add(deepest)
print(len(depths))  # expect: 1


def count(depth):
    return 0 if depth == 0 else count(depth - 1) + 1


sys.setrecursionlimit(300_000)
print(count(200_000), count(200_000))  # expect: 200000 200000
