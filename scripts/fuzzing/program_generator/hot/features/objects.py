"""Classes, their instances and their attributes."""

from program_generator.hot.features.feature import Feature

CLASSES = Feature(
    """
object: point ¦ point ¦ it ¦ it ¦ shapes[turn % 3] ¦ shapes[turn * 4 // $turns] ¦ Point($int, $int)
field: p ¦ q
kind: Point ¦ Point ¦ Child ¦ Base
int: $object.$field ¦ $object.$field ¦ $object.method($int) ¦ $object.method($int) ¦ $object.size ¦ $object.scale
  $kind.scale ¦ ($object + $object).p ¦ $object[$int] ¦ len($object) ¦ $kind.plain($int) ¦ $object.named($int)
  $object($int) ¦ slotted.$field ¦ Pair($int, $int).$field ¦ getattr($object, 'extra', 2)
test: ($object < $object) ¦ isinstance($object, Child) ¦ (not $object) ¦ ($object is point) ¦ hasattr($object, 'extra')
simple: $object.$field = $bounded ¦ $object.$field += 1 ¦ $object.size = $bounded ¦ slotted.$field = $bounded
  v = Point($int, $int) ¦ v = Child($int, $float)⏎trail.append(v.q) ¦ shapes[2] = Point($bounded, turn) ¦ $object.bump()
  $object[turn] = $bounded ¦ with $object as v:«$simple» ¦ Base.counter += 1 ¦ v = $object.method⏎v = v($int)
risky: $object.method(v) ¦ $object + v
replacement: lambda self, a: $pure ¦ lambda self, a, b=2: a - b ¦ staticmethod(lambda a: 5) ¦ Base.named
  classmethod(lambda kind, a: a + 1)
pure: a + 1 ¦ self.p - a ¦ a * 0.5 ¦ $odd
held: point ¦ point ¦ shapes[0] ¦ shapes[1]
change: $kind.method = $replacement ¦ $kind.method = $replacement ¦ $kind.scale = $odd ¦ $kind.scale = $constant
  $kind.size = property(lambda self: $constant, lambda self, a: None) ¦ $kind.size = 4 ¦ $held.$field = $odd
  $kind.p = property(lambda self: 6, lambda self, a: trail.append(a)) ¦ $held.__class__ = Child ¦ $held.__class__ = Twin
  $held.method = lambda a: 9 ¦ $held.scale = $constant ¦ $held.extra = 1 ¦ vars($held)['p'] = $constant ¦ del $held.q
  $held.__dict__ = {'q': 1, 'p': 2} ¦ del Child.method ¦ Child.__bases__ = (Twin,) ¦ del slotted.p ¦ slotted.q = $odd
  $kind.__add__ = lambda self, other: other ¦ $kind.__getitem__ = $replacement ¦ $kind.__len__ = lambda self: 0
  Point.__init__ = Twin.__init__ ¦ $kind.__getattr__ = lambda self, name: 13 ¦ Point = Child ¦ point = Twin(1, 2)
  $kind.__setattr__ = lambda self, name, a: object.__setattr__(self, name, 3) ¦ $kind.__bool__ = lambda self: True
  Base.method.__code__ = (lambda self, a: $pure).__code__ ¦ Point.__new__ = lambda kind, p, q: object.__new__(Twin)
""",
    setup="""class Base:«scale = 3⏎counter = 0
def method(self, a):«return (a * self.scale + self.p) % $modulus»
def bump(self):«self.q = (self.q + self.p) & 65535»
@property⏎def size(self):«return self.p - self.q»
@size.setter⏎def size(self, a):«self.p = a»
@staticmethod⏎def plain(a):«return a // $modulus»
@classmethod⏎def named(kind, a):«return kind.scale + a»
def __add__(self, other):«return Point(self.p + other.p, self.q)»
def __lt__(self, other):«return self.p < other.q»
def __getitem__(self, a):«return self.q ^ a»
def __setitem__(self, a, b):«self.q = b»
def __len__(self):«return self.p & 3»
def __call__(self, a):«return a - self.q»
def __enter__(self):«return self.p»
def __exit__(self, kind, error, place):«trail.append(kind is None)»
def __repr__(self):«return f'{type(self).__name__}({getattr(self, "p", 0)!r}, {getattr(self, "q", 0)!r})'»»
class Point(Base):«def __init__(self, p, q):«self.p = p⏎self.q = q»»
class Child(Point):«scale = 5⏎def method(self, a):«return super().method(a) + 1»»
class Twin(Base):«def __init__(self, p, q):«self.q = p⏎self.p = q»»
class Slotted:«__slots__ = ('p', 'q')»
Pair = collections.namedtuple('Pair', 'p q')
point, slotted = Point(1, 2), Slotted()⏎slotted.p = slotted.q = 7
shapes = [Point(3, 4), Child(5, 6), Point(7, 8), Twin(9, 1), point]""",
    aliases="it = point",
    state="point shapes",
)
