# An iterator that has started can be copied, and the copy goes on from the same place.
import copy

sources = [[1, 2, 3], (1, 2, 3), {1, 2, 3}, {1: 0, 2: 0}.items(), range(3), range(2**70, 2**70 + 2)]
results = []
for iterator in [*map(iter, sources), reversed([1, 2, 3]), reversed((1, 2)), enumerate([7, 8])]:
    next(iterator)
    results.append(list(copy.deepcopy(iterator)) == list(iterator))
print(all(results))  # expect: True
