# The functions and getters of operator.
import operator as op


def show_error(action):
    try:
        action()
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


print(op.add(1, 2), op.pow(2, -1), op.iadd([1], "a"), op.not_([]), op.index(7), op.contains("ab", "a"))
# expect: 3 0.5 [1, 'a'] True 7 True
print(op.countOf([1, 1.0], 1), op.indexOf("abc", "c"), op.length_hint(iter([1])), op.call(max, 1, 2))
# expect: 2 2 1 2
getters = [op.itemgetter(0, -1), op.attrgetter("__class__.__name__"), op.methodcaller("split", "b", maxsplit=1)]
print(getters)
# expect: [operator.itemgetter(0, -1), operator.attrgetter('__class__.__name__'), operator.methodcaller('split', 'b', maxsplit=1)]
print([getter("abcb") for getter in getters])  # expect: [('a', 'b'), 'str', ['a', 'cb']]
show_error(lambda: op.concat(1, 2))  # expect: TypeError: 'int' object can't be concatenated
show_error(lambda: op.attrgetter(1))  # expect: TypeError: attribute name must be a string
