# A function sees globals that are added, removed and moved, and built-ins that are shadowed.
import builtins


def size():
    return len("abc")


assert size() == size() == 3
globals()["len"] = lambda text: "shadowed"
assert size() == size() == "shadowed"
for index in range(200):
    globals()[f"filler{index}"] = index
globals()["len"] = lambda text: "moved"
assert size() == "moved"
del globals()["len"]
assert size() == 3
original, builtins.len = builtins.len, lambda text: "replaced"
assert size() == "replaced"
builtins.len = original

code = compile("def get(): return value\nseen = value", "<test>", "exec")
first, second = {"value": 1}, {"value": 2}
exec(code, first)
exec(code, second)
assert (first["get"](), second["get"](), first["seen"], second["seen"]) == (1, 2, 1, 2)
names = {"value": 3}
exec(code, first, names)
assert (names["seen"], names["get"](), first["seen"]) == (3, 1, 1)
assert first["get"].__code__ is second["get"].__code__
