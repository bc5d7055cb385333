# partial, reduce and cmp_to_key.
from functools import cmp_to_key, partial, reduce


def show_error(action):
    try:
        action()
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


nested = partial(partial(max, 1, key=abs), -5)
print(nested, nested(2), nested(2, key=None))
# expect: functools.partial(<built-in function max>, 1, -5, key=<built-in function abs>) -5 2
print(reduce(pow, [2, 3, 2]), reduce(pow, [], 7), sorted([1, 3, 2], key=cmp_to_key(lambda a, b: b - a)))
# expect: 64 7 [3, 2, 1]
show_error(lambda: partial(1))  # expect: TypeError: the first argument must be callable
show_error(lambda: reduce(pow, []))  # expect: TypeError: reduce() of empty iterable with no initial value
