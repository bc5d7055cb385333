# expect: ok
# There is no room for the usual means of sorting. The result must be stable all the same.
COUNT = 9_000_000
for reverse in False, True:
    items = list(range(COUNT))
    items.sort(key=lambda item: item * 7919 % 1009, reverse=reverse)
    sign = -1 if reverse else 1
    ranks = (sign * (item * 7919 % 1009) * COUNT + item for item in items)
    previous = next(ranks)
    for rank in ranks:
        assert previous < rank
        previous = rank
    assert sum(items) == COUNT * (COUNT - 1) // 2
    del items, ranks
