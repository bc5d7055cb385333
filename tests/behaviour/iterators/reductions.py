# all, any, min, max and sum.
def show_error(action):
    try:
        action()
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


print(all([]), any([]), all([1, 0]), any(iter([0, 2])))  # expect: True False False True
print(max(1, 2), min(1, 1.0), max("ab", "b", key=len), min([], default=None), max([(1, "a"), (1, "b")]))
# expect: 2 1 ab None (1, 'b')
print(sum([2**61] * 4), sum([0.1] * 10), sum([True, 1, 0.5]), sum([[1], [2]], []))
# expect: 9223372036854775808 1.0 2.5 [1, 2]
show_error(lambda: max([]))  # expect: ValueError: max() iterable argument is empty
show_error(lambda: min(1, 2, default=0))
# expect: TypeError: Cannot specify a default for min() with multiple positional arguments
show_error(lambda: max(1, "a"))  # expect: TypeError: '>' not supported between instances of 'str' and 'int'
show_error(lambda: sum(["a"], ""))  # expect: TypeError: sum() can't sum strings [use ''.join(seq) instead]
