# Values go straight into their variables only where no program could tell.
log = []


def note(value):
    log.append(value)
    return value


def swaps():
    a, b, c = 1, 2, 3
    a, b = b, a
    assert (a, b) == (2, 1)
    a, b, c = c, a, b
    assert (a, b, c) == (3, 2, 1)
    a, b = b, a + b
    assert (a, b) == (2, 5)
    a, a = 7, 8
    assert a == 8
    a, (b, c) = b, (a, b)
    assert (a, b, c) == (5, 8, 5)
    items = [0, 0, 0]
    i = 0
    i, items[i] = 1, 9
    assert items == [0, 9, 0]
    items[i], i = 4, 2
    assert items == [0, 4, 0]


def self_reference():
    x = 1
    x = [x, note(x)]
    assert x == [1, 1]
    y = 0
    x = y or x
    assert x == [1, 1]
    x = {"old": x, **{"new": x}}
    assert x == {"old": [1, 1], "new": [1, 1]}
    x = [key for key in x]
    x, y = z = x
    assert (x, y, z) == ("old", "new", ["old", "new"])


def assignment_expressions():
    x = 1
    assert x + (x := 10) == 11
    assert (x, (x := 2), x) == (10, 2, 2)
    x += (x := 100)
    assert x == 102
    items = [0, 1]
    i = 0
    items[(i := 1)] = i
    assert items == [0, 0]
    assert (y := 1) + (y := 2) + y == 5
    assert x > (x := 0) < 5


def failure_leaves_targets_alone():
    a = b = x = "old"
    try:
        a, b = 1, 1 // note(0)
    except ZeroDivisionError:
        assert (a, b) == ("old", "old")
    try:
        x = [*range(3), 1 // note(0)]
    except ZeroDivisionError:
        assert x == "old"
    try:
        a, b = iter([1, 2, 3])
    except ValueError:
        assert (a, b) == ("old", "old")


def order():
    log.clear()
    table = {}
    note(table)[note("key")] = note("value")
    note(table)[note("key")] += note("s")
    assert log == ["value", table, "key", table, "key", "s"]
    first, *middle, last = range(5)
    [*everything] = "ab"
    assert (first, middle, last, everything) == (0, [1, 2, 3], 4, ["a", "b"])


swaps()
self_reference()
assignment_expressions()
failure_leaves_targets_alone()
order()
