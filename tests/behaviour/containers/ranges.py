# Ranges of small and large ints.
def show_error(action):
    try:
        action()
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


odd = range(1, 10, 2)
print(odd, len(odd), odd[-1], odd[::-2], list(reversed(odd)), 7 in odd, 7.0 in odd, odd.index(5))
# expect: range(1, 10, 2) 5 9 range(9, -1, -4) [9, 7, 5, 3, 1] True True 2
print(range(0) == range(5, 2), range(1, 2, 5) == range(1, 2), hash(odd) == hash(range(1, 11, 2)))
# expect: True True True
huge = range(-(10**30), 10**30, 10**10)
print(huge[5], 10**20 in huge, huge.index(0), next(reversed(huge)))
# expect: -999999999999999999950000000000 True 100000000000000000000 999999999999999999990000000000
print(list(range(2**62 - 1, 2**62 + 1)), list(range(3, -3, -2)), bool(range(0)))
# expect: [4611686018427387903, 4611686018427387904] [3, 1, -1] False
show_error(lambda: len(huge))  # expect: OverflowError: Python int too large to convert to C ssize_t
show_error(lambda: range(1, 2, 0))  # expect: ValueError: range() arg 3 must not be zero
show_error(lambda: range(1.0))  # expect: TypeError: 'float' object cannot be interpreted as an integer
show_error(lambda: odd[5])  # expect: IndexError: range object index out of range
show_error(lambda: odd.index(2))  # expect: ValueError: range.index(x): x not in range
