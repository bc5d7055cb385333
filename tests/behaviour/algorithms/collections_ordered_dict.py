# An OrderedDict moves keys to either end, and its equality minds the order.
from collections import OrderedDict


def show_error(action):
    try:
        action()
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


table = OrderedDict.fromkeys("abc", 0)
table.move_to_end("a")
table.move_to_end("c", last=False)
print(table, table.keys(), list(reversed(table.values())))
# expect: OrderedDict({'c': 0, 'b': 0, 'a': 0}) odict_keys(['c', 'b', 'a']) [0, 0, 0]
print(table == dict.fromkeys("abc", 0), table == OrderedDict.fromkeys("abc", 0), table.popitem(last=False))
# expect: True False ('c', 0)

numbers = OrderedDict.fromkeys(range(20))
model = list(numbers)
for turn in range(300):
    key, last = turn * 7 % 20, turn % 3 == 0
    numbers.move_to_end(key, last)
    model.remove(key)
    model.insert(20 if last else 0, key)
print(list(numbers) == model)  # expect: True
show_error(lambda: OrderedDict().popitem())  # expect: KeyError: 'dictionary is empty'
show_error(lambda: [table.move_to_end(key) for key in table])
# expect: RuntimeError: OrderedDict mutated during iteration
