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

# One attribute and one method go through many forms, so the instructions that use them keep being rewritten.
ATTRIBUTES = Feature(
    """
owner: same_subject ¦ same_subject ¦ subject ¦ subject ¦ owners[turn & 1] ¦ owners[turn % 5]
rewriting: setattr(subject, 'level', $constant) ¦ forget(subject, 'level') ¦ forget(subject, 'level') ¦ vars(subject)
  setattr(Keeper, 'level', $constant) ¦ setattr(Keeper, 'level', watched) ¦ setattr(Keeper, 'level', Fallback())
  forget(Keeper, 'level') ¦ vars(subject).update(level=0.5) ¦ vars(subject).clear() ¦ setattr(Root, 'level', $small)
  setattr(subject, 'act', lambda a: a - 1) ¦ forget(subject, 'act') ¦ setattr(Keeper, 'act', lambda self, a: a ^ 5)
  setattr(Keeper, 'act', $wrapped) ¦ forget(Keeper, 'act') ¦ setattr(subject, '__class__', $guise)
  setattr(subject, '__class__', $guise) ¦ setattr(subject, '__dict__', {'spare': 1, 'level': 8})
  [setattr(subject, f'field{n}', n) for n in range(40)] ¦ forget(subject, 'spare') ¦ owners.reverse()
wrapped: staticmethod(abs) ¦ classmethod(lambda kind, a: a + 2) ¦ abs ¦ property(lambda self: lambda a: a * 2)
guise: Keeper ¦ Keeper ¦ Root ¦ Proxy
stage_is_due: turn % ($turns // 16) == 9 ¦ turn % ($turns // 7) == 9 ¦ turn > $moment and turn % 16 == 0
use: trail.append($owner.level) ¦ trail.append($owner.act(turn)) ¦ $owner.level = $bounded ¦ $owner.level += 1
  trail.append(level_of($owner)) ¦ trail.append(Keeper.level is watched) ¦ set_level($owner, turn)
int: $owner.level ¦ $owner.act($int) ¦ level_of($owner) ¦ (subject.level + staged($stage_is_due) + subject.level)
  $owner.act(staged($stage_is_due))
simple: $use⏎staged($stage_is_due)⏎$use ¦ (next_stage if $stage_is_due else nothing)()⏎$use⏎$use
  for k in range(3):«$use⏎staged(k == 1 and $stage_is_due)» ¦ $use⏎if $stage_is_due:«next_stage()»
  subject.level = turn⏎$use⏎forget(subject, 'level')⏎$use
change: $rewriting ¦ $rewriting⏎$rewriting ¦ next_stage() ¦ subject = Keeper() ¦ subject = Proxy()
""",
    setup="""class Root:«level = 1⏎def act(self, a):«return a + self.level»»
class Keeper(Root):«def __init__(self):«self.spare = 0⏎self.level = 2»»
class Proxy(Root):«def __getattribute__(self, name):«return 7 if name == 'level' else super().__getattribute__(name)»»
class Fallback:«def __get__(self, instance, kind):«return 6»»
def forget(owner, name):«try:«delattr(owner, name)»except AttributeError:«pass»»
def level_of(owner):«return owner.level»
def set_level(owner, level):«owner.level = level»
def next_stage():«stages.rotate(-1)⏎stages[-1]()»
def staged(is_due):«if is_due:«next_stage()»return 1»
watched = property(lambda self: 4, lambda self, level: trail.append(level))
subject = Keeper()⏎owners = [subject, Keeper(), Root(), Keeper(), subject]
descent = [lambda: forget(subject, 'level'), lambda: setattr(Keeper, 'level', 3),
lambda: setattr(Keeper, 'level', watched), lambda: vars(subject).update(level=5), lambda: forget(Keeper, 'level')]
stages = collections.deque(descent * ($small & 1) + [lambda: $rewriting, lambda: $rewriting, lambda: $rewriting,
lambda: $rewriting, lambda: $rewriting, lambda: $rewriting, lambda: $rewriting, lambda: $rewriting])""",
    aliases="same_subject = subject",
)

# Most of these die in the turn that makes them.
INSTANCES = Feature(
    """
escapes: turn % $period == 4 ¦ turn == $moment ¦ turn > $moment ¦ $test
fresh: Vector($int, $int) ¦ Vector($int, turn) ¦ Vector(turn) ¦ Vector(up=$int, across=1) ¦ Compact($int, turn)
  Vector(turn, $float) ¦ Lengthy($int, turn) ¦ Leaky($int, $escapes) ¦ Derived($int) ¦ Vector(turn, 1).moved($int)
vector: $fresh ¦ $fresh ¦ $fresh ¦ origin ¦ ($fresh + $fresh) ¦ ($fresh * $int) ¦ ($fresh * 0.5) ¦ (2 * $fresh)
  (-$fresh) ¦ ($fresh if $test else origin)
int: $vector.across ¦ $fresh.across ¦ keep($fresh, $escapes) ¦ Link($int, Link(turn, None)).rest.head ¦ len(escaped)
float: ($vector.up * 1.0) ¦ $vector.norm()
test: ($vector == $vector) ¦ ($vector < $vector) ¦ ($fresh < $int) ¦ ($vector is origin) ¦ (not Link(1, None))
  isinstance($vector, Vector)
simple: young = $vector⏎$simple⏎trail.append((young.across, young.up)) ¦ trail.append($vector)
  young = $fresh⏎if $escapes:«escaped.append(young)»young.up = $bounded ¦ origin.up = $vector.across % 97
  young = twin = $fresh⏎twin.across = $int⏎trail.append((young.across, young is twin))
  young = twin = $fresh⏎young += $fresh⏎trail.append((young.up, twin.up, young is twin))
  young = $fresh⏎for k in range(turn & 3):«young = young.moved(k)»v = young
  young = Vector(turn)⏎if $escapes:«young.note = $int»v = list(vars(young))
  link = None⏎for k in $inner:«link = Link(k, link)»while link:«trail.append(link.head)⏎link = link.rest»
  young = $fresh⏎try:«v = $risky»except ($caught):«trail.append(young)»
  try:«v = Picky($int, $escapes).across»except ValueError as failure:«trail.append((failure.args, places(failure)))»
risky: Picky(turn, $escapes) ¦ Returning($escapes or None).up ¦ ($fresh + v).across ¦ Vector(1, 2, turn)
  Partial($escapes).up ¦ Lengthy(turn, v) ¦ $fresh * (2, None)[turn & 1]
change: Vector.__init__.__defaults__ = ($odd,) ¦ Vector.__init__ = Lengthy.__init__ ¦ Vector = Compact ¦ escaped.clear()
  origin.across = $odd ¦ origin = Lengthy(1, 2) ¦ Link.__bool__ = lambda self: self.head != 1 ¦ del Planar.__iadd__
  Planar.__mul__ = lambda self, scale: NotImplemented ¦ Planar.__lt__ = lambda self, other: 2 ¦ del Derived.__init__
  Planar.__eq__ = lambda self, other: NotImplemented ¦ Planar.__setattr__ = lambda *p: object.__setattr__(*p[:2], 1)
  Vector.up = property(lambda self: 3, lambda self, up: escaped.append(self))
""",
    setup="""class Planar:«__slots__ = ()
def moved(self, step):«return Vector(self.across + step, self.up)»
def norm(self):«return (self.across % 99) ** 2 * 0.5 + self.up»
def __add__(self, other):«return Vector(self.across + other.across, self.up + other.up)»
def __iadd__(self, other):«self.up += other.up⏎return self»
def __mul__(self, scale):«return Vector(self.across, self.up * scale)»
def __rmul__(self, scale):«return self»
def __neg__(self):«return Vector(-self.across, self.up)»
def __eq__(self, other):«return isinstance(other, Planar) and self.across == other.across»
def __lt__(self, other):«return self.across < (other.across if isinstance(other, Planar) else other)»
def __repr__(self):«return f'<{self.across!r} {getattr(self, "up", None)!r}>'»»
class Vector(Planar):«def __init__(self, across, up=0):«self.across = across⏎self.up = up»»
class Compact(Planar):«__slots__ = ('across', 'up')
def __init__(self, across, up=0):«self.across, self.up = across, up»»
class Derived(Vector):«def __init__(self, across):«super().__init__(across, 2)⏎self.depth = 1»»
class Lengthy(Planar):«def __init__(self, across, up=0):«LONG_BODY⏎self.across = across⏎self.up = up»»
class Leaky(Planar):«def __init__(self, across, leaks):«self.across = across⏎keep(self, leaks)⏎self.up = 1»»
class Picky(Planar):«def __init__(self, across, fails):«self.across = across
if fails:«raise ValueError(self)»self.up = 1»»
class Partial(Planar):«def __init__(self, stops):«self.across = 1⏎if not stops:«self.up = 2»»»
class Returning:«def __init__(self, result):«self.up = 1⏎return result»»
class Link:«def __init__(self, head, rest):«self.head = head⏎self.rest = rest»»
def keep(instance, is_due):«if is_due:«escaped.append(instance)»return instance.across»
origin, escaped = Vector(0, 0), collections.deque(maxlen=8)""".replace(
        "LONG_BODY", "⏎".join(f"self.field{number} = up + {number}" for number in range(36))
    ),
    state="origin escaped",
)
