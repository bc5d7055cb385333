# Folded constants have the values, and sets the order, that computing them would give.
def same(text):
    folded = eval(text.format(*["2", "7", "64"]))
    computed = eval(text.format(*"abc"), {"a": 2, "b": 7, "c": 64})
    assert (type(folded), repr(folded)) == (type(computed), repr(computed)), text


for operator in ["+", "-", "*", "/", "//", "%", "**", "<<", ">>", "&", "|", "^"]:
    same("(-{1}) " + operator + " {0}")
    same("({0} ** {2}) " + operator + " {1}")
for text in ["{1} // -{0}", "{1} % -{0}", "{0} ** -{0}", "~({0} << {2})", "-({0} ** 63)", "'ab' * {0} + 'c'", "{0} - 0j"]:
    same(text)

print([0, 0.0, -0.0, False, 0j, "", b"", (0,), (0.0,)])  # expect: [0, 0.0, -0.0, False, 0j, '', b'', (0,), (0.0,)]
print({100, 8, 16, 24, 0, 32, 7})  # expect: {0, 32, 16, 100, 7, 8, 24}
print([n for n in {100, 8, 16, 24, 0, 32, 7}])  # expect: [0, 32, 16, 100, 7, 8, 24]
print({-1, -2, 15, 31}, {1 / 2, 2.5, 8})  # expect: {15, 31, -1, -2} {0.5, 8, 2.5}
print(0xFF, 0o17, 0b11, 1_000, 1e400, 1e-400, 0x1_0000_0000_0000_0000)  # expect: 255 15 3 1000 inf 0.0 18446744073709551616


def fails_late():
    return 1 // 0


def undocumented():
    "not " + "a docstring"


assert undocumented.__doc__ is None

names = ", ".join(f"n + {i}" for i in range(200))
expected = list(range(200))
assert eval(f"[{names}]", {"n": 0}) == expected
assert eval(f"({names})", {"n": 0}) == tuple(expected)
assert eval(f"(lambda *values: list(values))({names})", {"n": 0}) == expected
assert list(eval("{" + ", ".join(f"n + {i}: n" for i in range(200)) + "}", {"n": 0})) == expected
assert eval("f'" + "{n}-" * 50 + "'", {"n": 0}) == "0-" * 50
