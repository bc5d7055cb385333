# The methods and operators of dict, and their errors.
def show_error(action):
    try:
        action()
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


table = dict([("a", 1)], b=2)
table.update({"c": 3}, a=0)
print(table, table.get("z"), table.setdefault("d", []), table.pop("b"), table.pop("b", 9))
# expect: {'a': 0, 'c': 3, 'd': []} None [] 2 9
print(table.popitem(), table | {"e": 5}, dict.fromkeys("xy", 0), list(reversed(table)))
# expect: ('d', []) {'a': 0, 'c': 3, 'e': 5} {'x': 0, 'y': 0} ['c', 'a']
table |= [("self", table)]
print(table, {1: 2} == {1.0: 2}, {1: 2} != {1: 3})  # expect: {'a': 0, 'c': 3, 'self': {...}} True True
show_error(lambda: {}.popitem())  # expect: KeyError: 'popitem(): dictionary is empty'
show_error(lambda: {}.pop((1,)))  # expect: KeyError: (1,)
show_error(lambda: dict([(1, 2, 3)]))
# expect: ValueError: dictionary update sequence element #0 has length 3; 2 is required
show_error(lambda: {} < {})  # expect: TypeError: '<' not supported between instances of 'dict' and 'dict'
show_error(lambda: [table.pop(key) for key in table])
# expect: RuntimeError: dictionary changed size during iteration
