# Reading, assigning and deleting slices of a list.
def show_error(action):
    try:
        action()
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


digits = list(range(10))
print(digits[2:5], digits[::-3], digits[-100:2], digits[5:2], digits[:: 10**30])
# expect: [2, 3, 4] [9, 6, 3, 0] [0, 1] [] [0]
digits[2:5] = "a"
digits[5:2] = [None, None]
digits[::4] = (True, True, True)
print(digits)  # expect: [True, 1, 'a', 5, True, None, None, 7, True, 9]
digits[1:] = digits
del digits[8:1:-3]
del digits[:2]
print(digits)  # expect: ['a', 5, None, None, True, 9]
show_error(lambda: digits.__setitem__(slice(None, None, 2), [1]))
# expect: ValueError: attempt to assign sequence of size 1 to extended slice of size 3
show_error(lambda: digits.__setitem__(slice(None), 1))  # expect: TypeError: must assign iterable to extended slice
show_error(lambda: digits[::0])  # expect: ValueError: slice step cannot be zero
show_error(lambda: digits[1.0:])  # noqa: RUF016
# expect: TypeError: slice indices must be integers or have an __index__ method
show_error(lambda: digits[2**70])  # expect: IndexError: cannot fit 'int' into an index-sized integer
print(slice(None, None, -2).indices(10**20), slice(3), slice(1, 2) < slice(1, 3))
# expect: (99999999999999999999, -1, -2) slice(None, 3, None) True
