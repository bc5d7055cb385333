"""Peeling convex hulls off a cloud of points, with a small class and its operators."""


class Point:
    def __init__(self, x, y):
        self.x = x
        self.y = y

    def __sub__(self, other):
        return Point(self.x - other.x, self.y - other.y)

    def __lt__(self, other):
        return (self.x, self.y) < (other.x, other.y)

    def cross(self, other):
        return self.x * other.y - self.y * other.x


class Polygon:
    def __init__(self, corners):
        self.corners = corners

    @property
    def double_area(self):
        corners = self.corners
        return sum(a.cross(b) for a, b in zip(corners, corners[1:] + corners[:1]))

    @classmethod
    def around(cls, points):
        return cls(cls._chain(points) + cls._chain(reversed(points)))

    @staticmethod
    def _chain(points):
        chain = []
        for point in points:
            while len(chain) >= 2 and (chain[-1] - chain[-2]).cross(point - chain[-2]) <= 0:
                chain.pop()
            chain.append(point)
        return chain[:-1]


def cloud(count):
    state = 1
    for _ in range(count):
        state = (state * 1103515245 + 12345) % 2**31
        x = state % 1_000_003
        state = (state * 1103515245 + 12345) % 2**31
        yield Point(x, state % 999_983)


def main():
    points = sorted(cloud(28_000))
    layers = total = 0
    while len(points) >= 3:
        hull = Polygon.around(points)
        total += hull.double_area
        layers += 1
        used = set(hull.corners)
        points = [point for point in points if point not in used]
    print(layers, total)


if __name__ == "__main__":
    main()
