import sys

kept = []


def numbers():
    kept.append(sys._getframe().f_generator)
    yield 1
    yield 2


for number in numbers():
    break
assert next(numbers()) == 1
assert any(numbers())
assert [next(each, None) for each in kept] == [2, 2, 2]
