"""What a hot program may use besides arithmetic. Each takes a few of these, and their rules add to the language's."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Feature:
    rules: str
    setup: str = ""  # makes its globals, at the start and again after an error
    aliases: str = ""  # gives some of them a second name, which is local in a function
    state: str = ""  # the globals that go into the checksum


BUILT_INS = Feature("""
int: min($int, $int) ¦ max($int, $int) ¦ max($int, $int, $int) ¦ min(($int, $int)) ¦ abs($int) ¦ int($float % 1e9)
  divmod($int, $divisor)[0] ¦ divmod($int, $divisor)[1] ¦ ord(chr($int % 70000)) ¦ int($test) ¦ len(str($int))
  pow($int, turn & 7, $modulus) ¦ round($float % 100) ¦ ($int).bit_length() ¦ ($int).bit_count() ¦ sum(($int, $int))
  (v % 97 if isinstance(v, int) else 1) ¦ int($int)
float: float($int) ¦ abs($float) ¦ min($float, $float) ¦ max($float, $float) ¦ max($float, $int % 9) ¦ round($float, 2)
  divmod($float, $float_divisor)[1]
test: isinstance(v, int) ¦ isinstance($int, (float, bool)) ¦ (type(v) is float) ¦ bool($float) ¦ isinstance($int, Whole)
simple: v, $int_variable = divmod($int, $modulus) ¦ v = min($int, $float) ¦ v = max($float, $int) ¦ v = abs($int)
risky: int(v) ¦ float(v) ¦ chr($int % 1200000) ¦ len(v) ¦ abs(v) ¦ max(v, $int) ¦ divmod($int, turn & 31) ¦ ord(v)
  int($float * 1e306)
""")

MATHEMATICS = Feature(
    """
int: math.gcd($int, $int) ¦ math.isqrt(abs($int)) ¦ math.floor($float % 1e18) ¦ math.ceil($float % -50)
  math.trunc($float % 1e19) ¦ math.comb(turn % 70, 9) ¦ int(root(abs($int)))
float: math.sqrt(abs($float)) ¦ root(turn) ¦ math.sin($float % 7) ¦ math.cos(turn) ¦ math.log(turn + 1) ¦ math.pi
  math.exp($float % 5) ¦ math.fabs($float) ¦ math.copysign($float, $float) ¦ math.hypot($float, $float)
  math.atan2($float, $float) ¦ (abs($float) ** 0.5) ¦ (($float % 9) ** 2) ¦ math.log2(abs($int) + 1)
test: math.isnan($float) ¦ math.isinf($float) ¦ math.isfinite($float)
risky: math.sqrt($moment - turn) ¦ math.log(turn & 63) ¦ math.exp(turn % 800) ¦ math.floor(v) ¦ math.isqrt(v)
change: math.sqrt = math.cbrt ¦ root = math.fabs ¦ math.pi = 3 ¦ math.gcd = lambda p, q: 4 ¦ root = lambda p: p // 2
  del math.sqrt
""",
    setup="vars(math).update(MATH)⏎root = math.sqrt",
)

NAMESPACES = Feature(
    """
int: abs($int) ¦ min($int, $int) ¦ max($int, $int) ¦ len('four') ¦ ord('a') ¦ divmod($int, 7)[1] ¦ K ¦ K ¦ shared
test: isinstance($int, int)
inner: enumerate_values(3)
simple: globals()['H'] = $bounded
shadow: abs = lambda p: p + 1 ¦ min = lambda *p: 3 ¦ max = BUILT_INS['min'] ¦ len = lambda p: 2 ¦ ord = BUILT_INS['len']
  isinstance = lambda p, q: False ¦ divmod = lambda p, q: (q, p) ¦ range = lambda *p: list(BUILT_INS['range'](*p))
  enumerate = lambda *p: list(BUILT_INS['enumerate'](*p)) ¦ abs = None
change: globals().update($shadow) ¦ globals().update($shadow) ¦ builtins.$shadow ¦ builtins.$shadow ¦ unshadow()
  globals()[f'new{tally()}'] = 1 ¦ globals().update({f'many{n}': n for n in count_up(0, 200)}) ¦ globals().pop('K', 0)
  K = $odd ¦ K += 1 ¦ del K⏎K = $constant ¦ globals()['K'] = $constant ¦ exec('K = 12') ¦ builtins.shared = $odd
  shared = $constant ¦ globals().pop('shared', 0) ¦ builtins.K = 8⏎globals().pop('K', 0)
  setattr(sys.modules[__name__], 'K', $constant)
""",
    setup="""def unshadow():«vars(builtins).update(BUILT_INS)
for name in 'abs min max len ord isinstance divmod range enumerate shared'.split():«globals().pop(name, 0)»»
unshadow()⏎K = $constant⏎builtins.shared = 9⏎tally = count_up(0, 10**9).__next__
def enumerate_values(count):«return [index + value for index, value in enumerate(range(count))]»""",
)

LISTS = Feature(
    """
list: items ¦ items ¦ row ¦ row ¦ other
place: turn & 15 ¦ $int % 16 ¦ $int & 7 ¦ 0 ¦ 3 ¦ -1 ¦ -1 - turn % 16 ¦ turn % 32 - 16
int: $list[$place] ¦ $list[$place] ¦ $list[$place] ¦ len($list) ¦ items[turn % len(items)] ¦ grid[turn & 3][$int & 3]
  fixed[$int % 5] ¦ sum($list[2:5]) ¦ feed[turn * 64 // $turns]
float: reals[$int & 7] ¦ reals[-1]
test: ($int in fixed) ¦ ($int in $list[:4]) ¦ (not $list) ¦ flags[turn & 15] ¦ ($list is other)
simple: $list[$place] = $bounded ¦ $list[$place] = $bounded ¦ $list[$place] += $int & 255 ¦ flags[$int & 15] = $test
  items[turn & 7], row[3] = row[3], items[turn & 7] ¦ reals[turn & 7] = $bounded_float ¦ reals[1] += $float % 2
  grid[$int & 3][turn & 3] = $bounded ¦ $list.append($bounded) ¦ row.append($bounded)⏎v = items.pop()
  items.insert(0, $bounded)⏎del items[-1] ¦ $list[1:3] = $bounded, $bounded ¦ $int_variable, v = $list[:2]
  v, *rest = $list[:3]⏎trail.append(rest) ¦ v = [$int, $float]⏎trail.append(v[turn & 1])
inner: $list[:3] ¦ fixed ¦ grid[turn & 3] ¦ reversed(grid[1])
risky: $list[turn % 40 - 20] ¦ $list[$int] ¦ fixed[turn % 7] ¦ $list[v] ¦ reals[turn * 8 // $moment]
change: $list[$small % 16] = $odd ¦ reals[$small % 8] = $odd ¦ $list.extend([5] * 300) ¦ del $list[16:] ¦ del $list[9:]
  $list.clear() ¦ other = items ¦ items = items[:40] ¦ items = tuple(items[:40]) ¦ $list.reverse() ¦ grid[1] = grid[2]
  grid[0] = items[:5] ¦ items[:] = [0.5] * 16 ¦ items = Doubling(items[:40]) ¦ row = dict(enumerate(row[:16]))
  $list.pop(0)
  flags[3] = $odd ¦ fixed = [1, 2.0, 3, 4, True]
""",
    setup="""class Doubling(list):«def __getitem__(self, index):«return list.__getitem__(self, index) * 2»»
items = [n * n for n in range(16)]⏎other = [$constant] * 20⏎reals = [n / 4 for n in range(8)]⏎flags = [False] * 16
grid = [[n, 1, 2, 3] for n in range(4)]⏎fixed = (3, 1, 4, 1, $constant)
feed = list(range(66))⏎feed[40] = $odd⏎feed[55] = $edge""",
    aliases="row = items",
    state="items other reals flags grid",
)

TABLES = Feature(
    """
dict: table ¦ table ¦ mapping
key: $int & 15 ¦ turn % 16 ¦ 3
any_key: $key ¦ $int % 200 ¦ ($int & 3, turn & 3) ¦ 'abc'[turn % 3] ¦ (turn & 7) * 1.0 ¦ $test ¦ $int % 3 - 2 ¦ $edge
int: $dict[$key] ¦ $dict[$key] ¦ $dict.get($any_key, $int) ¦ len($dict) ¦ len(seen) ¦ counts[$any_key] ¦ named['one']
  $dict.setdefault($any_key, 4)
test: (($any_key) in $dict) ¦ (($any_key) in seen) ¦ (($any_key) not in seen) ¦ ($int in {1, 2, 3})
simple: $dict[$any_key] = $bounded ¦ $dict[$key] += 1 ¦ counts[$any_key] += 1 ¦ seen.add($any_key)
  seen.discard($any_key) ¦ v = $dict.pop($int % 200 + 16, None) ¦ table[-5] = $bounded⏎del table[-5]
  named['one'] = $bounded ¦ v = {'p': $int, 'q': $float}⏎trail.append(v['p'])
  for key, v in named.items():«trail.append(key)⏎$simple»
inner: named.values()
risky: $dict[turn % 20] ¦ $dict[v] ¦ seen.remove(turn & 15) ¦ $dict.pop(turn % 40 + 16) ¦ $dict[[turn]]
change: $dict[$small % 16] = $odd ¦ $dict.update(dict.fromkeys(range(500), 2)) ¦ $dict.clear() ¦ $dict.pop(3, 0)
  table = dict(table) ¦ table = collections.defaultdict(int, table) ¦ table = Missing() ¦ seen.clear()
  seen.update(range(300)) ¦ seen = frozenset(seen) ¦ named[f'key{len(named) % 4}'] = 1 ¦ $dict[Like(3)] = 77
  counts.default_factory = float ¦ $dict.pop(5, 0)⏎$dict[Like(5)] = 8 ¦ counts = collections.Counter(counts)
""",
    setup="""class Missing(dict):«def __missing__(self, key):«return 11»»
class Like:«def __init__(self, key):«self.key = key»def __hash__(self):«return self.key»
def __eq__(self, key):«return key == self.key»def __repr__(self):«return 'Like'»»
table = {n: n * 3 for n in range(16)}⏎seen = {1, 2}⏎counts = collections.defaultdict(int)
named = {'one': 1, 'two': 2}""",
    aliases="mapping = table",
    state="table seen counts named",
)

BUFFERS = Feature(
    """
buffer: octets ¦ numbers ¦ cells
code: 'b' ¦ 'B' ¦ 'h' ¦ 'H' ¦ 'i' ¦ 'I' ¦ 'l' ¦ 'q' ¦ 'Q'
offset: turn & 15 ¦ $int % 16 ¦ -1 ¦ 2 ¦ turn % 32 - 16
int: $buffer[$offset] ¦ $buffer[$offset] ¦ len($buffer) ¦ b'0123456789abcdef'[$offset] ¦ longs[turn & 3]
float: doubles[$int & 3]
simple: $buffer[$offset] = $int & 127 ¦ $buffer[$offset] ^= 1 ¦ $buffer.append($int & 127)
  longs[turn & 3] = $int % 2**63
  doubles[turn & 3] = $float ¦ octets[2:14:3] = bytes(4) ¦ $buffer[$offset] = $test
  try:«$buffer[$offset] = $int»except (OverflowError, ValueError):«$simple»
  try:«$buffer[1] += turn & 7»except (OverflowError, ValueError):«$buffer[1] = 0»
inner: $buffer[:3] ¦ longs
risky: $buffer[turn % 40 - 20] ¦ $buffer[$int] ¦ $buffer.append($int % 300 - 20)
change: $buffer.extend([1] * 5000) ¦ del $buffer[16:] ¦ del $buffer[:7] ¦ del $buffer[:] ¦ octets = bytes(octets)
  numbers = array.array($code, range(16)) ¦ numbers = array.array('d', range(16)) ¦ numbers, octets = octets, numbers
  doubles = array.array('f', [0.1] * 4) ¦ longs = array.array('Q', [2**64 - 1] * 4) ¦ longs[1] = -2**63
  memoryview(octets)[2] = 99 ¦ doubles[2] = $odd_float
""",
    setup="""octets = bytearray(range(16))⏎numbers = array.array($code, range(16))
longs = array.array('q', [1, 2, 3, 4])
doubles = array.array('d', [0.5] * 4)""",
    aliases="cells = octets if turn & 1 else numbers",
    state="octets numbers longs doubles",
)

QUEUES = Feature(
    """
int: queue[0] ¦ queue[-1] ¦ queue[turn & 3] ¦ len(queue) ¦ heap[0] ¦ bisect.bisect_left(ordered, $int % 120)
  bisect.bisect(ordered, $float) ¦ heapq.heappushpop(heap, $bounded) ¦ pairs[0][1]
test: (not queue) ¦ (not heap)
simple: queue.append($bounded)⏎$int_variable = queue.popleft() ¦ line.appendleft($bounded)⏎v = queue.pop()
  queue.append($bounded) ¦ line.rotate($int % 3) ¦ heapq.heappush(heap, $bounded) ¦ queue[1] = $bounded
  push(heap, $bounded)⏎$int_variable = heapq.heappop(heap) ¦ v = heapq.heapreplace(heap, $bounded)
  push(pairs, ($int % 50, turn))⏎v, $int_variable = heapq.heappop(pairs)
  bisect.insort(ordered, $int % 120)⏎del ordered[turn & 7]
risky: queue[turn % 12] ¦ bisect.bisect(ordered, v)
change: queue.clear() ¦ queue.extend(range(200)) ¦ queue = collections.deque(queue, 5) ¦ queue[2] = $odd ¦ heap.clear()
  heap[0] = $odd ¦ heap.extend([0.5, 2**70]) ¦ ordered[4] = $odd ¦ ordered = [n / 2 for n in range(30)]
  push = list.append ¦ pairs.append((0.5, 1))
""",
    setup="""queue = collections.deque(range(6))⏎heap = list(range(9))⏎ordered = list(range(0, 120, 7))
pairs = [(1, 2), (3, 4)]⏎push = heapq.heappush""",
    aliases="line = queue",
    state="queue heap ordered pairs",
)

TEXTS = Feature(
    """
letter: text[turn % 8] ¦ text[$int & 7] ¦ text[-1] ¦ chr(97 + $int % 26) ¦ 'e'
int: ord($letter) ¦ len(text) ¦ text.find($letter) ¦ int(str($int)[-1]) ¦ len(f'{$int_variable}:{turn:3}')
test: ($letter $order $letter) ¦ ($letter in 'aeiou') ¦ $letter.isdigit() ¦ text.startswith($letter)
  (str(turn) == str(turn)[::-1])
simple: v = $letter + $letter ¦ v = text[turn & 3:$int % 9] ¦ trail.append($letter * (turn & 3)) ¦ v = '%s' % ($float,)
  for letter in text[:4]:«$int_variable += ord(letter)»
inner: map(int, str(turn)) ¦ map(ord, text[:3])
risky: text[turn % 30 - 15] ¦ int($letter) ¦ text + v
change: text = 'àéîõü123ÿ' ¦ text = 'a€b€c€d€e' ¦ text = 'ab😀cd😀efg' ¦ text = 'abc' ¦ text = list(text) ¦ text += 'z'
""",
    setup="text = 'fathom 12345'",
    state="text",
)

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

CLOSURES = Feature(
    """
int: advance($int) ¦ adder($int) ¦ make_adder($int)($int) ¦ (lambda n: n + $int)($int) ¦ spread($int, $int, r=$int)
  spread(*($int, 2)) ¦ keyed($int, q=$int) ¦ keyed($int) ¦ partial($int) ¦ cached($int % 40)
simple: def inside(n, m=$int):«return (n + m + $int) % $modulus»$int_variable = inside($int)
  v = sorted((3, $int, 1), key=lambda n: n ^ $int)
change: adder = make_adder($odd) ¦ adder = make_adder($constant) ¦ adder.__closure__[0].cell_contents = $odd
  advance.__closure__[0].cell_contents = $odd ¦ del adder.__closure__[0].cell_contents
  keyed.__kwdefaults__['q'] = $odd
  keyed.__kwdefaults__ = {'q': $constant} ¦ cached.cache_clear() ¦ adder, advance = advance, adder
""",
    setup="""def make_adder(amount):«return lambda n: n + amount»
def make_counter(count):«def advance(n):«nonlocal count⏎count = (count + n) % $modulus⏎return count»return advance»
def spread(*values, **named):«return values[0] - values[1] + len(named)»
def keyed(p, *, q=4):«return p * 3 - q»
@functools.lru_cache(16)⏎def cached(n):«return n * G % 1009»
adder, advance, partial = make_adder($constant), make_counter(0), functools.partial(keyed, q=9)""",
)

ITERATORS = Feature(
    """
source: $inner ¦ $inner ¦ produce($int, 3) ¦ relay($int) ¦ reversed(range($int & 3)) ¦ Countdown(turn & 3)
  range(2**62 - 2, 2**62 + (turn > $moment)) ¦ range(turn, turn - 5, -2) ¦ range(-2**63 + 2, -2**63 - 1, -1)
int: sum(n * $int for n in $source) ¦ sum([n + $int for n in $source if n & 1]) ¦ max($source, default=0)
  next(endless)
  len({n % 3 for n in $source}) ¦ len({n: $int for n in $source}) ¦ endless.send($bounded) ¦ next(iter($source), 7)
  sum(n * m for n, m in zip($source, $source))
float: sum(n * $float for n in $source)
test: any(n > $int for n in $source) ¦ all(n != $int for n in $source) ¦ ($int % 9 in produce(1, 4))
simple: for k in $source:«$int_variable = ($int + k) % $modulus» ¦ v = list($source)
  v, $int_variable = produce($bounded, 2)
  for k, v in enumerate($source, $int):«trail.append(k)⏎$simple»
  for k, v in zip($source, $source):«trail.append(k - v)»
  for k in guarded($int):«if $test:«break»$simple» ¦ v = [(n, m) for n in range(2) for m in $source]
  for v in enumerate($source):«trail.append(v)» ¦ k = [1, 2]⏎for v in k:«if len(k) < turn % 5:«k.append(turn)»»
risky: list(zip($source, $source, strict=True)) ¦ sum(7 // (n & 7) for n in $source) ¦ range(1, 5, turn & 31)
  [n + v for n in $source]
change: endless.close() ¦ endless.throw(KeyError) ¦ endless = accumulate($odd)⏎next(endless)
  produce = lambda p, q: [p] * q
  produce.__code__ = backwards.__code__ ¦ Countdown.__iter__ = lambda self: iter((1, 2.5))
""",
    setup="""def produce(first, count):«for n in range(count):«yield first + n»»
def backwards(first, count):«while count:«count -= 1⏎yield first * count»»
def relay(first):«yield 1⏎yield from produce(first, 2)»
def guarded(first):«try:«yield first⏎yield G»finally:«trail.append('closed')»»
def accumulate(total):«while True:«try:«total = (total + ((yield total) or 1)) % $modulus»except KeyError:«
total = 0.5»»»
class Countdown:«def __init__(self, left):«self.left = left»def __iter__(self):«return self»
def __next__(self):«if self.left <= 0:«raise StopIteration»self.left -= 1⏎return self.left»»
endless = accumulate(1)⏎next(endless)""",
)

EXCEPTIONS = Feature(
    """
int: safely($int, turn % 17) ¦ safely($int, $int & 3) ¦ outer($int) ¦ finishing($int) ¦ checked($int, turn != $moment)
simple: try:«$simple⏎checked($int, turn % $period)⏎$simple»except Failure as failure:«trail.append(places(failure))»
  try:«$simple»finally:«$int_variable += 1» ¦ assert turn != $moment, $int
  try:«if $test:«raise Failure($int)»»except Failure as failure:«v = failure.args»else:«$simple»
  try:«try:«v = $risky»finally:«$simple»»except ($caught) as failure:«trail.append((str(failure), places(failure)))»
  try:«checked(1, turn & 7)»except Failure:«v = safely($int, turn & 8), repr(sys.exception())»
risky: checked($int, turn % $period)
change: Failure = KeyError ¦ Failure.__init__ = lambda self, *values: trail.append(values)
""",
    setup="""class Failure(ValueError):«pass»
def checked(a, is_fine):«if not is_fine:«raise Failure(a)»return a»
def safely(a, b):«try:«return a // b»except ZeroDivisionError:«return -1»»
def outer(a):«try:«return checked(a, a % 23) + 1»except Failure as failure:«return failure.__traceback__.tb_lineno»»
def finishing(a):«try:«return a % $modulus»finally:«trail.append(a)»»""",
)

FRAMES = Feature(
    """
seldom: turn % $period == 1 ¦ turn == $moment ¦ turn == $moment
int: peek($seldom, 1) ¦ through($int, $seldom) ¦ line_of_caller() ¦ poke($seldom, '$int_variable', $constant)
  poke($seldom, '$int_variable', $odd) ¦ failed($int, $seldom)
float: poke($seldom, '$float_variable', $odd_float)
simple: if $seldom:«trail.append(scalars(locals()))» ¦ peek($seldom, 1) ¦ poke($seldom, '$int_variable', $odd)
  if $seldom:«trail.append(eval('a'))» ¦ if $seldom:«kept[:] = [sys._getframe()]»
  v = kept and scalars(kept[0].f_locals)[:2]
  if $seldom:«sys._getframe().f_locals['$int_variable'] = $constant»
change: peek(True, 2) ¦ trail.append(scalars(sys._getframe(1).f_locals)) ¦ follow(sys._getframe(1))
""",
    setup="""kept = []
def peek(is_due, depth):«if is_due:«frame = sys._getframe(depth)
trail.append((frame.f_code.co_name, frame.f_lineno, scalars(frame.f_locals)))»return 1»
def through(a, is_due):«b = a + 1⏎return peek(is_due, 1) + peek(is_due, 2) + b»
def line_of_caller():«return sys._getframe(1).f_lineno»
def poke(is_due, name, value):«if is_due:«sys._getframe(1).f_locals[name] = value»return 2»
def failed(a, is_due):«x = a * 0.5⏎try:«return a // (not is_due)»
except ZeroDivisionError as error:«frame = error.__traceback__.tb_frame
trail.append((scalars(frame.f_locals), frame.f_back.f_lineno, scalars(frame.f_back.f_locals)))⏎return 0»»
def follow(frame):«left = [20]
def listen(frame, event, argument):«trail.append((event, frame.f_lineno))⏎left[0] -= 1
if left[0] <= 0:«sys.settrace(None)»return listen»frame.f_trace = listen⏎sys.settrace(listen)»""",
)

FINALIZERS = Feature(
    """
now_and_then: turn == $moment ¦ turn % ($turns // 6) == 9
int: (Mortal(turn).number if $now_and_then else 0) ¦ borrow($now_and_then, turn) ¦ (reference() is None)
simple: if $now_and_then:«v = Mortal(turn)⏎$simple⏎v = None» ¦ if $now_and_then:«holder[0] = Mortal(turn)»
  if $now_and_then:«mortal = Mortal(turn)⏎$simple⏎del mortal» ¦ if $now_and_then:«Mortal(turn)»
change: holder[0] = None ¦ holder[0] = Mortal(1)⏎reference = weakref.ref(holder[0], lambda dead: trail.append('gone'))
  Changer() ¦ holder[0] = Changer()⏎holder[0] = None
""",
    setup="""class Mortal:«def __init__(self, number):«self.number = number»
def __del__(self):«trail.append(('dead', self.number))»def __repr__(self):«return 'Mortal'»»
class Changer:«def __del__(self):«global G⏎G = $constant»»
def borrow(is_due, number):«mortal = Mortal(number) if is_due else None⏎return number + 1»
holder = [None]⏎reference = lambda: None""",
)

# Young objects are stored in old ones, and lie in variables alone, while the collector runs.
COLLECTIONS = Feature(
    """
int: sweep(turn % ($turns // 12) == 5, $int) ¦ litter($int) ¦ old[turn & 7][0] ¦ (($int + 2**70) - litter(2**70))
float: old[turn & 7][1] ¦ (($float * 1e200 + litter(0)) * 1e-200)
simple: old[turn & 7] = [$bounded, $float * 1e-60] ¦ old[$int & 7][0] = 2**70 + turn ¦ v = ($int, [$float])⏎litter(0)
  sweep(turn % ($turns // 12) == 7, 0)
change: gc.collect() ¦ gc.collect(0) ¦ [[n] for n in range(30000)]
""",
    setup="""old = [[n, 0.5] for n in range(8)]
def sweep(is_due, a):«if is_due:«gc.collect(0)»return a»
def litter(a):«[a] * 100⏎return a»""",
    state="old",
)

FEATURES = {
    "built-ins": BUILT_INS,
    "mathematics": MATHEMATICS,
    "namespaces": NAMESPACES,
    "lists": LISTS,
    "tables": TABLES,
    "buffers": BUFFERS,
    "queues": QUEUES,
    "texts": TEXTS,
    "classes": CLASSES,
    "closures": CLOSURES,
    "iterators": ITERATORS,
    "exceptions": EXCEPTIONS,
    "frames": FRAMES,
    "finalizers": FINALIZERS,
    "collections": COLLECTIONS,
}
