# The iterators of itertools that work through streams.
import itertools as it


def show_error(action):
    try:
        action()
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


print(it.count(1, 0.5), list(it.islice(it.count(5), 1, 8, 3)), list(it.islice(it.cycle("ab"), 5)))
# expect: count(1, 0.5) [6, 9, 12] ['a', 'b', 'a', 'b', 'a']
print(it.repeat(1, 2), list(it.chain("a", [], [1])), list(it.chain.from_iterable(["ab", "c"])))
# expect: repeat(1, 2) ['a', 1] ['a', 'b', 'c']
print(list(it.accumulate([1, 2, 3])), list(it.accumulate([1, 3, 2], max, initial=2)))
# expect: [1, 3, 6] [2, 2, 3, 3]
print(list(it.takewhile(bool, [1, 0, 2])), list(it.dropwhile(bool, [1, 0, 2])), list(it.filterfalse(None, [1, 0])))
# expect: [1] [0, 2] [0]
print(list(it.compress("abc", [1, 0, 1])), list(it.starmap(pow, [(2, 3)])), list(it.pairwise("abc")))
# expect: ['a', 'c'] [8] [('a', 'b'), ('b', 'c')]
print(list(it.zip_longest("ab", [1], fillvalue=0)))  # expect: [('a', 1), ('b', 0)]
print([(key, "".join(group)) for key, group in it.groupby("aAbcC", str.lower)])
# expect: [('a', 'aA'), ('b', 'b'), ('c', 'cC')]
ahead, behind = it.tee(range(130))
print(sum(ahead), next(behind), sum(behind))  # expect: 8385 0 8385
show_error(lambda: it.islice([], -1))
# expect: ValueError: Stop argument for islice() must be None or an integer: 0 <= x <= sys.maxsize.
show_error(lambda: it.count("a"))  # expect: TypeError: a number is required
