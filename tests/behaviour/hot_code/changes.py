# What a hot loop has taken for granted changes in the middle of it.
TURNS = 120_000
scale = 1


def helper(number, extra=1):
    return number * scale + extra


class Point:
    offset = 0

    def __init__(self, x, y=0):
        self.x, self.y = x, y

    def norm(self):
        return self.x + self.y + self.offset

    @property
    def double(self):
        return 2 * self.x


class Other(Point):
    def norm(self):
        return -super().norm()


def change(stage, point, items):
    global scale, helper
    if stage == 1:
        scale = 2.5
    elif stage == 2:
        helper.__defaults__ = (7,)
    elif stage == 3:
        helper.__code__ = (lambda number, extra: extra - number).__code__
    elif stage == 4:
        Point.offset = 5
    elif stage == 5:
        point.__class__ = Other
    elif stage == 6:
        Point.norm = lambda self: 3
    elif stage == 7:
        globals()["len"] = lambda _: 11
    elif stage == 8:
        del globals()["len"]
        items[:] = [9] * 500
    elif stage == 9:
        Point.double = property(lambda self: self.y)
        vars(point)["y"] = 4
    elif stage == 10:
        helper = max


def run():
    point, items, total = Point(1, y=2), [1, 2, 3], 0
    for turn in range(TURNS):
        if turn % 10_000 == 0:
            change(turn // 10_000, point, items)
        total += helper(turn, 2) + point.norm() + point.double + len(items) + items[-1] + Point(turn).norm()
        total += isinstance(point, Other) + (helper(turn) if turn < 100_000 else 0)
    return total


print(run())  # expect: -2977740000.0


class Named:
    __name__ = "own"


def names(items):
    return {item.__name__ for item in items}


named = Named()
vars(named)["__name__"] = "in its dict"
print(sorted(names([len] * 100_000 + [named, named, len, int, Named(), len] * 3)))
# expect: ['in its dict', 'int', 'len', 'own']
