# frozendict is a hashable mapping that nothing can change.
import pickle

point = frozendict(x=1, y=2)
print(point, frozendict(), point == {"y": 2, "x": 1}, isinstance(point, dict))
print(hash(point) == hash(frozenset(point.items())), {point: 1}[frozendict(y=2, x=1)])
print(point | {"x": 3}, {"z": 0} | point, point.copy() is point, point.keys().mapping)
print(pickle.loads(pickle.dumps(point)), frozendict.fromkeys("ab"), dict(**point))
match point:
    case {"x": x, **rest}:
        print(x, rest)

names = frozendict(a=1, __builtins__={})
print(eval("a + 1", names))
for attempt in ("point['x'] = 2", "point[[]]", "dict.clear(point)", "exec('global a; a = 2', names)", "eval('x', point)"):
    try:
        exec(attempt)
    except TypeError as error:
        print(error)

# expect: frozendict({'x': 1, 'y': 2}) frozendict() True False
# expect: True 1
# expect: frozendict({'x': 3, 'y': 2}) {'z': 0, 'x': 1, 'y': 2} True frozendict({'x': 1, 'y': 2})
# expect: frozendict({'x': 1, 'y': 2}) frozendict({'a': None, 'b': None}) {'x': 1, 'y': 2}
# expect: 1 {'y': 2}
# expect: 2
# expect: 'frozendict' object does not support item assignment
# expect: cannot use 'list' as a frozendict key (unhashable type: 'list')
# expect: descriptor 'clear' for 'dict' objects doesn't apply to a 'frozendict' object
# expect: frozendict object does not support item assignment
# expect: cannot assign __builtins__ to frozendict globals
