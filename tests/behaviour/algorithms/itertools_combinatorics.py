# Products, combinations and permutations come in lexicographic order.
from itertools import combinations, combinations_with_replacement, permutations, product

for size in range(5):
    for width in range(4):
        rows = list(product(range(size), repeat=width))
        assert rows == sorted(set(rows))
        assert len(rows) == size**width
        distinct = [row for row in rows if len(set(row)) == width]
        assert list(permutations(range(size), width)) == distinct
        assert list(combinations(range(size), width)) == [row for row in distinct if list(row) == sorted(row)]
        ascending = [row for row in rows if list(row) == sorted(row)]
        assert list(combinations_with_replacement(range(size), width)) == ascending

print(list(product("ab", [1])))  # expect: [('a', 1), ('b', 1)]
