# Some iterators pass on the StopIteration that ends their source, so `yield from` and next() see its value.
import itertools as tools


def source():
    yield (1,)
    return 5


def delegate(iterator):
    yield (yield from iterator)


def values_through(*adapters):
    return [list(delegate(adapter(source())))[-1] for adapter in adapters]


print(values_through(zip, enumerate, lambda s: zip("ab", s), lambda s: zip(s, strict=True)))
# expect: [5, 5, 5, None]
print(values_through(lambda s: map(len, s), lambda s: map(slice, "ab", s), lambda s: filter(None, s)))
# expect: [5, 5, 5]
print(values_through(tools.accumulate, tools.pairwise, lambda s: tools.islice(s, 3), lambda s: tools.islice(s, 3, 4)))
# expect: [5, 5, 5, 5]
print(values_through(lambda s: tools.takewhile(len, s), lambda s: tools.dropwhile(len, s)))  # expect: [5, 5]
print(values_through(lambda s: tools.filterfalse(len, s), lambda s: tools.starmap(abs, s)))  # expect: [5, 5]
print(values_through(lambda s: tools.compress(s, "ab"), lambda s: tools.compress("ab", s)))  # expect: [5, 5]
print(values_through(tools.chain, tools.zip_longest, tools.groupby, lambda s: tools.tee(s)[0]))
# expect: [None, None, None, None]

nested = enumerate(zip(source()))
next(nested)
try:
    next(nested)
except StopIteration as stop:
    print(stop.value)
# expect: 5
print([pair for pair in enumerate(source())], dict(zip(source(), "ab")), next(tools.islice(source(), 1, 2), "end"))
# expect: [(0, (1,))] {(1,): 'a'} end
