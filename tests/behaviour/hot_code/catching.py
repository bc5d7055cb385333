"""Exceptions that hot code raises and catches, in its own frame and through inlined and deep calls."""

import sys


class Refused(ValueError):
    def __init__(self, amount):
        super().__init__("refused")
        self.amount = amount


def check(amount):
    if amount % 3 == 0:
        raise Refused(amount)
    return amount


def descend(depth, amount):
    try:
        return descend(depth - 1, amount) + 1 if depth else check(amount)
    except KeyError, IndexError:
        return -1
    finally:
        unwound[depth] += 1


def run(count):
    table, total, seen = {1: 2}, 0, set()
    for turn in range(count):
        caught = KeyError if turn < count - 10 else LookupError
        try:
            total += table[turn & 3] + int("1x"[: 1 + turn % 2])
        except caught as error:
            total += error.args[0]
        except ValueError:
            try:
                total += check(turn)
            except Refused as error:
                seen.add((type(error.__context__).__name__, error.__traceback__.tb_next.tb_lineno))
            seen.add(sys.exc_info()[0].__name__)
        try:
            total += descend(3, turn)
        except Refused as error:
            total -= error.amount
        if sys.exc_info()[0] is not None:
            return "still handling"
    return total, sorted(map(str, seen))


unwound = [0] * 4
print(run(30000), unwound)
# expect: (225097500, ["('ValueError', 14)", 'ValueError']) [30000, 30000, 30000, 30000]
