# Views follow their dict, and those of keys and items act as sets.
from types import MappingProxyType


def show_error(action):
    try:
        action()
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


table = {1: "a", 2: "b"}
keys, values, items = table.keys(), table.values(), table.items()
table[3] = "c"
print(keys, values, items)
# expect: dict_keys([1, 2, 3]) dict_values(['a', 'b', 'c']) dict_items([(1, 'a'), (2, 'b'), (3, 'c')])
print(list(reversed(items)), len(values), (1, "a") in items, "c" in values)
# expect: [(3, 'c'), (2, 'b'), (1, 'a')] 3 True True
print(keys & [2, 9], [2, 9] - keys, keys | {0}, keys ^ {1, 4}, keys.isdisjoint([7]))
# expect: {2} {9} {0, 1, 2, 3} {2, 3, 4} True
print(keys == {1, 2, 3}, keys > {1}, {1: []}.items() ^ {1: [], 2: 0}.items())  # expect: True True {(2, 0)}
proxy = MappingProxyType(table)
print(repr(proxy), proxy[1], proxy.get(9), proxy == table, keys.mapping | {1: 0})
# expect: mappingproxy({1: 'a', 2: 'b', 3: 'c'}) a None True {1: 0, 2: 'b', 3: 'c'}
show_error(lambda: MappingProxyType([]))  # expect: TypeError: mappingproxy() argument must be a mapping, not list
show_error(lambda: hash(keys))  # expect: TypeError: unhashable type: 'dict_keys'
