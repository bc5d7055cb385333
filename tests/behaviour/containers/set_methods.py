# Comparisons, subclasses and errors of set and frozenset.
def show_error(action):
    try:
        action()
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


small, large = {1}, frozenset([1, 2])
print(small < large, small >= large, large == {2, 1}, small.isdisjoint([2]), large.issuperset([1, 1]))
# expect: True False True True True
print(small | large, large | small, set(), frozenset(), {1, 2} in {large}, frozenset(large) is large)
# expect: {1, 2} frozenset({1, 2}) set() frozenset() True True


class Bag(set):
    pass


print(Bag([1]), Bag(), Bag([1]) | small)  # expect: Bag({1}) Bag() {1}
show_error(lambda: set().pop())  # expect: KeyError: 'pop from an empty set'
show_error(lambda: small.remove((1, 2)))  # expect: KeyError: (1, 2)
show_error(lambda: small.add([]))  # expect: TypeError: cannot use 'list' as a set element (unhashable type: 'list')
show_error(lambda: small | [1])  # expect: TypeError: unsupported operand type(s) for |: 'set' and 'list'
show_error(lambda: [small.add(key + 1) for key in small])  # expect: RuntimeError: Set changed size during iteration
