# A map over one list sees the list change, may end early, and can be copied half way.
import copy


def grow(item):
    if item < 40:
        source.append(item + 1)
    return item


source = [0]
print(list(map(grow, source)) == list(range(41)))
source = list(range(500))
print(list(map(lambda item: source.clear() or item, source)))
print(list(map(next, [iter("a"), iter(""), iter("c")] * 100)))
print(list(map(int, [])), tuple(map(int, ["1"])))

numbers = map(int, "1 2 x 4 5".split())
try:
    list(numbers)
except ValueError as error:
    print(error)
print(list(copy.copy(numbers)), list(numbers))

numbers = map(abs, [-1, -2, -3])
print(next(numbers), iter(numbers) is numbers, len(numbers.__reduce__()))
numbers.__setstate__(True)
print(next(numbers), len(numbers.__reduce__()), list(numbers), list(numbers))


class Other(map):
    def __iter__(self):
        return iter("other")


first, *rest = Other(int, ["1", "2"])
print(list(Other(int, ["1"])), first, rest)

# expect: True
# expect: [0]
# expect: ['a']
# expect: [] (1,)
# expect: invalid literal for int() with base 10: 'x'
# expect: [4, 5] []
# expect: 1 True 2
# expect: 2 3 [3] []
# expect: ['o', 't', 'h', 'e', 'r'] o ['t', 'h', 'e', 'r']
