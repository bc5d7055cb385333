# Searches pass over ints in groups, and rows are ordered by their first ints, as long as nothing else is in the way.
import bisect
import heapq

for size in (7, 8, 9, 40, 300):
    for place in range(size):
        for match in (1, 1.0, True):
            items = [1 + 2**31, 1 - 2**32] * size
            items[place] = match
            assert items.index(1) == tuple(items).index(1) == place and items.count(1) == 1
    assert 1 not in [2] * size and ([1] * size + [1.0, 2]).count(1) == size + 1

rows = [(), (1,), (1, -2), (1, 2), (1, 2, 3), (1, 2, 3, 4), (1, 2, 3, 5), (1, 2.5), (1, 3), (2**70,)]
for kind in (tuple, list):
    ordered = [kind(row) for row in rows]
    heap = ordered[::-1]
    heapq.heapify(heap)
    print([heapq.heappop(heap) for _ in rows] == ordered, [bisect.bisect(ordered, kind(row)) for row in rows])
try:
    heapq.heapify([(1, 2), [1, 3]])
except TypeError:
    print("unlike rows")

# expect: True [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]
# expect: True [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]
# expect: unlike rows
