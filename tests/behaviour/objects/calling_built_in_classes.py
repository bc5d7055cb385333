# The commonest classes are called without `__new__` and `__init__`. Other arguments, and subclasses, still use those.
import functools


def attempt(function, *arguments, **keywords):
    try:
        return function(*arguments, **keywords)
    except (TypeError, ValueError) as error:
        return type(error).__name__


for kind in (int, float, str, list, tuple, set):
    print(kind(), attempt(kind, "1"), attempt(kind, 5), attempt(kind, None), attempt(kind, 1, 2, 3, 4))
    print(attempt(kind, "1", wrong=1), list(map(kind, ["7"])), functools.partial(kind)("8"))
print(int("11", 2), int("11", base=3), str(b"a", "ascii"), str(object=4), attempt(map, int), attempt(map, int, 3))


class Loud(list):
    def __init__(self, items):
        super().__init__([*items, "more"])


print(Loud("a"), list(map(Loud, ["b"])), type(list(Loud("c"))))
pair = (1, 2)
items = [1, 2]
print(tuple(pair) is pair, list(items) is items, int(True), type(int(True)))

# expect: 0 1 5 TypeError TypeError
# expect: TypeError [7] 8
# expect: 0.0 1.0 5.0 TypeError TypeError
# expect: TypeError [7.0] 8.0
# expect:  1 5 None TypeError
# expect: TypeError ['7'] 8
# expect: [] ['1'] TypeError TypeError TypeError
# expect: TypeError [['7']] ['8']
# expect: () ('1',) TypeError TypeError TypeError
# expect: TypeError [('7',)] ('8',)
# expect: set() {'1'} TypeError TypeError TypeError
# expect: TypeError [{'7'}] {'8'}
# expect: 3 4 a 4 TypeError TypeError
# expect: ['a', 'more'] [['b', 'more']] <class 'list'>
# expect: True False 1 <class 'int'>
