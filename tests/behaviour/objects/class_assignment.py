# `__class__` changes only between classes that add the same storage to the same base.
import types


def derive(base, *slots):
    return type("T", (base,), {"__slots__": slots})


def plain(base):
    return type("T", (base,), {})


def can_become(old, new):
    value = old()
    try:
        value.__class__ = new
    except TypeError:
        return False
    return type(value) is new


empty, slotted, of_int = derive(object), derive(object, "x"), plain(int)
print(can_become(slotted, derive(object, "x")), can_become(slotted, derive(object, "y")))  # expect: True False
print(can_become(slotted, derive(slotted)), can_become(slotted, plain(slotted)))  # expect: True False
print(can_become(derive(empty, "x"), derive(empty, "x")), can_become(derive(empty, "x"), slotted))
# expect: True False
# expect: True True
print(can_become(plain(empty), plain(empty)), can_become(plain(empty), plain(object)))  # expect: True False
print(can_become(empty, derive(object)), can_become(empty, derive(object, "__weakref__")))  # expect: True False
print(can_become(plain(object), plain(plain(object))), can_become(plain(object), derive(object, "__dict__")))
# expect: True True True
print(can_become(of_int, plain(of_int)), can_become(of_int, plain(int)), can_become(derive(int), derive(int)))
# expect: [True, True, True, True, True, True, True, True]
print([can_become(plain(base), plain(base)) for base in (str, tuple, bytes, list, dict, set, float, KeyError)])
module = types.ModuleType("m")
for kind in plain(types.ModuleType), types.ModuleType:
    module.__class__ = kind
    print(type(module).__name__)
# expect: T
# expect: module
