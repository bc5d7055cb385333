# Comprehensions have no frame of their own, and yet keep their own scope.
x = "module"
assert [x for x in range(2)] == [0, 1]
assert x == "module"
assert [[x for x in range(x)] for x in range(3)] == [[], [0], [0, 1]]
assert {k: v for k in "ab" for v in [k * 2] if k != "a"} == {"b": "bb"}
assert [(last := n) for n in range(3)] == [0, 1, 2]
assert last == 2  # noqa: F821


class Holder:
    x = "class"
    from_iterable = [letter for letter in x]
    from_element = [x for _ in range(1)]
    names = [lambda: 0 for _ in range(1)]


assert Holder.from_iterable == list("class")
assert Holder.from_element == ["module"]
assert Holder.names[0].__qualname__ == "Holder.<lambda>"
assert "letter" not in vars(Holder)


def closures():
    runs = [[lambda: i for i in range(n)] for n in (1, 3)]
    return [[function() for function in run] for run in runs]


def shadowing(x):
    inner = [x for x in x]
    return x, inner, sorted(locals())


def running_total():
    total = 0
    return [total := total + n for n in range(4)], total, list((total := n) for n in (7,)), total


assert closures() == [[0], [2, 2, 2]]
assert shadowing("ab") == ("ab", ["a", "b"], ["inner", "x"])
assert running_total() == ([0, 1, 3, 6], 6, [7], 7)
assert eval("[a + n for n in b]", {"a": 1}, {"a": 100, "b": [1]}) == [101]


class OnlyNext:
    def __next__(self):
        raise StopIteration


class Iterable:
    def __iter__(self):
        return OnlyNext()


assert list(item for item in Iterable()) == []
try:
    (item for item in 5)
except TypeError as error:
    print(error)  # expect: 'int' object is not iterable
