# Bisection of lists and other sequences, with bounds and keys.
from bisect import bisect_left, bisect_right, insort


def show_error(action):
    try:
        action()
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


numbers = [1, 2, 2, 2.5, 4]
print(bisect_left(numbers, 2), bisect_right(numbers, 2), bisect_left(numbers, 9, 1, 3), bisect_right([], 0))
# expect: 1 3 3 0
print(bisect_left(range(10**18), 10**20, key=lambda number: number * number))  # expect: 10000000000
words = ["a", "ccc"]
insort(words, "bb", key=len)
print(words)  # expect: ['a', 'bb', 'ccc']
show_error(lambda: bisect_left(numbers, 1, -1))  # expect: ValueError: lo cannot be negative
show_error(lambda: bisect_left(numbers, 9, 0, 99))  # expect: IndexError: list index out of range
