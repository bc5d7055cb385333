"""Objects that hot code need not make, until a check fails while they are half built or in use."""


class Point:
    def __init__(self, x, y):
        self.x = x
        self.y = y * y

    def __sub__(self, other):
        return Point(self.x - other.x, self.y - other.y)

    def cross(self, other):
        if other.x == -29000:
            kept.append(self)
            kept.append(self)
        return self.x * other.y - self.y * other.x


def run(count):
    total = 0
    for turn in range(count):
        scale = 1 if turn < 20000 else 1 << 40 if turn < 25000 else 0.5
        total += (Point(turn, 3) - Point(1, scale)).cross(Point(-turn, turn % 5))
    return total


kept = []
print(run(30000), vars(kept[0]), kept[0] is kept[1])
# expect: 1.6441528044563325e+56 {'x': 28999, 'y': 76.5625} True
