"""Only the early returns of these are inlined. The rest goes on in a frame of its own."""

import sys

PRIMES = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37]
known = {}


def smooth(first, room):
    count = 1
    for index in range(first, len(PRIMES)):
        if PRIMES[index] > room:
            break
        rest = room // PRIMES[index]
        while rest:
            count += smooth(index + 1, rest)
            rest //= PRIMES[index]
    return count


def chain(number):
    try:
        return known[number]
    except KeyError:
        pass
    if number == 27:
        print(sys._getframe().f_locals, sys._getframe(1).f_code.co_name)
    if number == 60001:
        raise OverflowError(number)
    known[number] = length = 1 if number == 1 else 1 + chain(3 * number + 1 if number % 2 else number // 2)
    return length


print(smooth(0, 10**8))
longest = 0
try:
    for start in range(1, 70000):
        longest = max(longest, chain(start))
except OverflowError as error:
    print(error, start, longest)
# expect: 152482
# expect: {'number': 27} <module>
# expect: 60001 60001 340
