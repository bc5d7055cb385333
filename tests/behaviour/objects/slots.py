# __slots__, on plain classes and on subclasses of built-in types.
class Point:
    __slots__ = ("x", "__hidden")

    def hide(self):
        self.__hidden = 5
        return self._Point__hidden


class Labelled(Point):
    pass


class Tagged(str):
    __slots__ = ("tag", "other")


class Pair(tuple):
    pass


def show(action):
    try:
        print(action())
    except (AttributeError, TypeError, ValueError) as error:
        print(type(error).__name__, error)


point = Point()
show(lambda: point.x)
show(point.hide)
show(lambda: setattr(point, "y", 1))
show(lambda: setattr(point, "hide", 1))
labelled = Labelled()
labelled.x, labelled.label = 1, "one"
show(lambda: (labelled.x, vars(labelled)))
text = Tagged("a longer piece of text")
text.tag, text.other = [1], [2]
show(lambda: (text, text.tag, text.other))
pair = Pair((1, 2, 3))
pair.name = "three"
show(lambda: (pair, pair.name, vars(pair)))
show(lambda: type("Bad", (int,), {"__slots__": ("a",)}))
show(lambda: type("Bad", (), {"__slots__": ("a",), "a": 1}))
show(lambda: type("Bad", (Point, Tagged), {}))
show(lambda: Point.x.__get__(pair))

# expect: AttributeError 'Point' object has no attribute 'x'
# expect: 5
# expect: AttributeError 'Point' object has no attribute 'y' and no __dict__ for setting new attributes
# expect: AttributeError 'Point' object attribute 'hide' is read-only
# expect: (1, {'label': 'one'})
# expect: ('a longer piece of text', [1], [2])
# expect: ((1, 2, 3), 'three', {'name': 'three'})
# expect: TypeError arbitrary __slots__ not supported for subtype of 'int'
# expect: ValueError 'a' in __slots__ conflicts with class variable
# expect: TypeError multiple bases have instance lay-out conflict
# expect: TypeError descriptor 'x' for 'Point' objects doesn't apply to a 'Pair' object
