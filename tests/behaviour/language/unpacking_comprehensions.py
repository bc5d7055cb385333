# The element of a comprehension may be unpacked.
rows = [(1, 2), (), (3,)]
print([*row for row in rows], {*row for row in rows}, {**{len(row): row} for row in rows})
items = (*row for row in rows if row)
print(next(items), items.send("ignored"), list(items))
# expect: [1, 2, 3] {1, 2, 3} {2: (1, 2), 0: (), 1: (3,)}
# expect: 1 2 [3]
