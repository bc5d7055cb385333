# Tuples: operators, hashes and subclasses.
def show_error(action):
    try:
        action()
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


pair = (1, "a")
print(pair + pair, pair * 2, pair[::-1], (1,), (), pair[:] is pair, tuple(pair) is pair)
# expect: (1, 'a', 1, 'a') (1, 'a', 1, 'a') ('a', 1) (1,) () True True
print(hash(()), hash((1, -2, 3.5)), hash((-1, (2**70,))))
# expect: 5740354900026072187 1094539614166521398 -352258151863706326
print(pair < (1, "b"), pair >= (1,), pair.count(1.0), pair.index("a"))  # expect: True True 1 1


class Point(tuple):
    pass


point = Point([1, 2])
point.label = "p"
print(point, type(point[:]).__name__, point.label, point.__getnewargs__())  # expect: (1, 2) tuple p ((1, 2),)
show_error(lambda: pair.index(2))  # expect: ValueError: tuple.index(x): x not in tuple
show_error(lambda: pair < (1, 2))  # expect: TypeError: '<' not supported between instances of 'str' and 'int'
show_error(lambda: hash(([],)))  # expect: TypeError: unhashable type: 'list'
