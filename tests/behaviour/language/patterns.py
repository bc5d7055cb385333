# The `match` statement.
class Point:
    __match_args__ = ("x", "y")

    def __init__(self, x, y):
        self.x, self.y = x, y


class Limits:
    LARGEST = 99


def classify(subject):
    match subject:
        case None | True:
            return "singleton"
        case 0 | -1 | 1 + 2j | "text" | Limits.LARGEST:
            return "value"
        case [a, b, 0] | [0, b, a]:
            return "either", a, b
        case [first, *_, last] if first == last:
            return "ends", first
        case (first, *rest):
            return "sequence", first, rest
        case {"kind": str(kind), **rest}:
            return "mapping", kind, rest
        case Point(0, y=height) as point:
            return "point", height, point.x
        case _:
            return "other"


assert [classify(each) for each in (None, True, 1, -1, 1 + 2j, 99, "ab")] == [
    *["singleton"] * 2,
    "other",
    *["value"] * 3,
    "other",
]
assert classify([1, 2, 0]) == ("either", 1, 2)
assert classify((0, 2, 1)) == ("either", 1, 2)
assert classify([4, 5, 6, 4]) == ("ends", 4)
assert classify(range(1, 5)) == ("sequence", 1, [2, 3, 4])
assert classify({"kind": "k", "more": 1}) == ("mapping", "k", {"more": 1})
assert classify({"kind": 1}) == "other"
assert classify(Point(0, 3)) == ("point", 3, 0)


def binds_only_on_success(x):
    a = "unbound"
    match x:
        case [a, 0]:
            pass
        case [x, _] if x > 5:
            pass
        case [_, _]:
            return a, x


assert binds_only_on_success([1, 2]) == ("unbound", 1)

match = case = [1]
match[0] = 2
match (match, case):
    case case, _:
        assert case == [2]
