# defaultdict, Counter and namedtuple.
from collections import Counter, defaultdict, namedtuple


def show_error(action):
    try:
        action()
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


groups = defaultdict(list, a=[0])
groups["b"].append(1)
print(groups, groups.get("c"), {"z": 0} | groups.copy())
# expect: defaultdict(<class 'list'>, {'a': [0], 'b': [1]}) None defaultdict(<class 'list'>, {'z': 0, 'a': [0], 'b': [1]})
print(Counter("abracadabra").most_common(2), Counter([1, 1.0, True]))  # expect: [('a', 5), ('b', 2)] Counter({1: 3})
Point = namedtuple("Point", "x y")
print(Point(1, 2).y, Point(1, 2)._replace(x=0), Point.x.__doc__)
# expect: 2 Point(x=0, y=2) Alias for field number 0
show_error(lambda: defaultdict()[1])  # expect: KeyError: 1
show_error(lambda: defaultdict(1))  # expect: TypeError: first argument must be callable or None
show_error(lambda: setattr(Point(1, 2), "x", 0))  # expect: AttributeError: can't set attribute
