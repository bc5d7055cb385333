"""Iterators, ranges and generators."""

from program_generator.hot.features.feature import Feature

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

RANGES = Feature(
    """
step: 2 ¦ 3 ¦ -1 ¦ -2 ¦ pace ¦ pace ¦ (turn % 5 - 2 or 1) ¦ ($int % 3 + 1)
vast: (2**61) ¦ (2**62 - 1) ¦ (2**62) ¦ (2**63 - 1) ¦ (2**64) ¦ (2**62 // $moment * turn + 1)
brink: 2**61 ¦ 2**62 ¦ -2**61 ¦ -2**62 ¦ 2**63
range: range(turn % 7, $int % 7, $step) ¦ range(turn & 3, 7, $step) ¦ range(turn & 7, -1, -1) ¦ range($int & 3) ¦ span
  range(turn, turn + 4 * pace, pace) ¦ range(0, 9, $vast) ¦ range(turn, -9, -$vast) ¦ range(-2**62, 2**62, 2**61 + turn)
  stretch($brink - $moment + turn, $step) ¦ stretch($brink - 3, $step) ¦ stretch(turn, $vast) ¦ stretch($int, -$vast)
  range(2**62 - 1 - turn % 9, 2**62 - 1, 4) ¦ range(turn % 9 - 2**62, -2**62, -4)
course: $range ¦ $range ¦ reversed($range) ¦ reversed(stack) ¦ reversed(stack[:turn & 3]) ¦ reversed((1, $int))
int: len($range) ¦ sum($course) ¦ sum([n & 7 for n in $course]) ¦ last_of($course) ¦ range(1, 99, 7)[turn % 28 - 14]
test: ($int % 9 in $range) ¦ ($range == $range) ¦ (not $range)
inner: $course
simple: for k in $course:«trail.append(k)» ¦ for k in $course:«$simple⏎k += 1⏎trail.append(k)» ¦ v = list($course)
  k = None⏎for k in $course:«if $test:«break»»else:«$simple»trail.append(k) ¦ v = $range[::$step]
  for k in $course:«for j in range(k & 3, -1, -2):«trail.append(j - k)»»
  rest = iter($course)⏎for k in rest:«trail.append((k, next(rest, None)))»
  shrinking = [1, 2, 3, turn]⏎for k in reversed(shrinking):«trail.append(k)⏎del shrinking[turn % 5:]»
  for k in reversed(stack):«stack[turn % len(stack)] = $bounded⏎trail.append(k)»
risky: list(range(0, 4, turn % 3 - 1)) ¦ range(1, v, 2) ¦ len(range(0, $vast * 2)) ¦ list(reversed(v))
change: pace = -pace ¦ pace = $edge ¦ pace = 0 ¦ pace = True ¦ pace = 1 ¦ pace = 2.0 ¦ pace = Whole(2) ¦ stack.clear()
  span = range(9, 0, -4) ¦ span = range(2**64, 2**64 + 3) ¦ span = range(0) ¦ span = [4, 5] ¦ stack = tuple(stack)
  stack[1] = $odd ¦ stack += 7, 8
""",
    setup="""def stretch(first, step):«return range(first, first + 3 * step, step)»
def last_of(values):«last = -1⏎for last in values:«pass»return last»
pace, span, stack = 2, range(1, 8, 3), [4, 5, 6]""",
    state="stack",
)

ADAPTERS = Feature(
    """
walked: left ¦ left ¦ right ¦ right ¦ letters ¦ (1, $int, 3) ¦ [turn, $float] ¦ left[:turn % 5] ¦ 'xyz' ¦ range(3)
first_count: 1 ¦ -2 ¦ turn ¦ $int ¦ origin_count ¦ 2**62 - 2 ¦ 2**62 - $moment + turn ¦ True
adapter: zip($walked, $walked) ¦ enumerate($walked) ¦ enumerate($walked, $first_count) ¦ zip(left, right, strict=exact)
  enumerate($walked, start=$first_count) ¦ enumerate(zip($walked, $walked)) ¦ zip(*(left, right, left)[:width])
  zip(*[iter(left)] * 2) ¦ pair_up(iter($walked), iter($walked), turn > $moment)
int: len(list($adapter)) ¦ dot(left, right) ¦ sum(n for n, m in enumerate($walked, $first_count)) ¦ len(dict($adapter))
simple: for k, v in $adapter:«trail.append((k, v))» ¦ for v in $adapter:«trail.append(v)»
  for k, v in $adapter:«$simple» ¦ for k, j, v in zip($walked, $walked, $walked):«trail.append((v, j, k))»
  for (v,) in zip($walked):«$simple» ¦ for v in zip(*(left, right, letters)[:2 + (turn > $moment)]):«trail.append(v)»
  rest = iter($walked)⏎for k, v in zip(rest, rest):«trail.append((k, v))»
  rest = iter($walked)⏎for k, v in zip(rest, $walked):«trail.append(k)»trail.append(list(rest))
  rest = iter($walked)⏎for k, v in enumerate(rest, $first_count):«trail.append((k, v, next(rest, None)))»
  rest = $adapter⏎for k, v in rest:«if $test:«break»»for v in rest:«trail.append(v)»trail.append(next(rest, None))
  try:«for k, v in zip($walked, $walked, strict=turn > $moment):«trail.append(k)»»except ValueError:«$simple»
  growing = [1, 2]⏎for k, v in zip(growing, $walked):«growing[turn % 3:] = k, turn⏎trail.append((k, v))»
  for k, v in enumerate(left):«left[k - 1] = $bounded⏎trail.append(v)»
risky: list(zip($walked, $walked, $walked, strict=True)) ¦ list(enumerate(left, v)) ¦ [n for n, m in zip(left)]
change: left.append(9) ¦ left.clear() ¦ left[1] = $odd ¦ right = list(right) ¦ left = tuple(left) ¦ right = left
  letters = 'aé€' ¦ letters = b'abc' ¦ right = dict.fromkeys(right) ¦ exact = True ¦ exact = True⏎right = right[:2]
  width = 3 ¦ width = 1 ¦ origin_count = $edge ¦ origin_count = $odd
""",
    setup="""def pair_up(first, second, shares):«return zip(first, first if shares else second)»
def dot(first, second):«total = 0⏎for p, q in zip(first, second):«total += p * q»return total»
left, right, letters, exact, width, origin_count = [1, 2, 3, 4], (5, 6, 7, 8), 'abc', False, 2, 0""",
    state="left",
)

# Only in `abandon` does a dropped generator show its closing. Elsewhere that could wait for a collection.
GENERATORS = Feature(
    """
plain_stream: climb($int, turn & 3) ¦ climb(turn, 3) ¦ branches(tree) ¦ halves($int & 15) ¦ (n + $int for n in range(3))
  climb(2**62 - $moment + turn, 3) ¦ (n * m for n in range(3) for m in climb(n, n) if m != $int) ¦ mixed(turn)
stream: $plain_stream ¦ $plain_stream ¦ (n ^ turn for n in $plain_stream) ¦ doubled($plain_stream)
  (sum(climb(n, 2)) for n in $plain_stream) ¦ chained($plain_stream, ($int, 1)) ¦ (n for n in $plain_stream if n & 1)
brittle: breaking(turn % 7, $thrown) ¦ breaking(2 + (turn < $moment) * 9, $thrown)
  (9 // (n - turn % 9) for n in range(3)) ¦ chained(climb(1, 2), breaking(turn % 5, $thrown))
  doubled(breaking(turn % $period, $thrown))
thrown: KeyError ¦ ValueError ¦ StopIteration
drain: sum ¦ list ¦ tuple ¦ any ¦ all ¦ sorted ¦ max ¦ set ¦ next
int: sum($stream) ¦ sum($stream, $int) ¦ max($stream, default=0) ¦ min($stream, default=1) ¦ len(list($stream))
  next($stream, 0) ¦ len(''.join(str(n) for n in $stream)) ¦ first_over($stream, $int) ¦ next(ticker)
  len(set($stream)) ¦ len(dict((n, 1) for n in $stream)) ¦ abandon($int, turn % 3) ¦ sum(n > $int for n in $stream)
float: sum(n * 0.1 for n in $stream) ¦ sum($stream, 0.5)
test: any($stream) ¦ all($stream) ¦ any(n > $int for n in $stream) ¦ all(n & 3 for n in $stream) ¦ ($int % 5 in $stream)
inner: $stream
simple: for k in $stream:«trail.append(k)⏎$simple» ¦ for k in $stream:«if $test:«break»trail.append(k)»else:«$simple»
  trail.append(list($stream)) ¦ trail.extend($stream) ¦ trail.append(','.join(f'{n}' for n in $stream))
  for k in $stream:«for j in $stream:«trail.append(j - k)»»
  flow = $stream⏎for k in flow:«break»$simple⏎trail.append((flow.gi_suspended, sum(flow), list(flow)))
  flow = $stream⏎for k in flow:«trail.append((k, next(flow, None)))⏎if turn % $period == 0:«flow.close()»»
  flow = (n + $int_variable for n in range(3))⏎for k in flow:«$int_variable = (k + 1) % $modulus»
  flow = $stream⏎next(flow, 0)⏎try:«flow.throw(KeyError(turn))»except KeyError as failure:«v = places(failure)»
  try:«trail.append($drain($brittle))»except Exception as failure:«trail.append((repr(failure), places(failure)))»
  try:«for k in $brittle:«trail.append(k)»»except Exception as failure:«v = repr(failure.__cause__), places(failure)»
  for k in ticker:«trail.append(k)⏎if k % 3 == 0:«break»» ¦ v, *rest = chained((turn,), $stream)
  flow = (next(flow) if turn % $period == 0 else n for n in range(2))⏎try:«v = sum(flow)»except ValueError:«v = 0»
change: tree = [1, [2.5, [$odd]], 4] ¦ tree = [[[[[[[[1]]]]]]], 2] ¦ tree.append(True) ¦ ticker.close() ¦ oddity = $odd
  oddity = $edge ¦ oddity = 0.1 ¦ ticker = count_up(2**62 - 40, 2**63) ¦ climb = lambda p, q: (n for n in (p, q))
  doubled.__code__ = (lambda values: (yield from values)).__code__
""",
    setup="""def climb(first, count):«while count > 0:«yield first⏎first += 1⏎count -= 1»return first»
def branches(node):«for child in node:«if type(child) is list:«yield from branches(child)»else:«yield child»»»
def halves(n):«if n:«yield n⏎yield (yield from halves(n // 2))»return n + 1»
def mixed(n):«yield n⏎yield n & 1 == 0⏎yield oddity»
def doubled(values):«for value in values:«yield value * 2»»
def chained(first, second):«yield from first⏎yield from second»
def breaking(place, kind):«for n in range(3):«if n == place:«raise kind(n)»yield n + 1»»
def closing(first):«try:«yield first⏎yield 2»finally:«trail.append('closing')»»
def abandon(first, way):«if way:«return next(closing(first)) if way == 1 else any(closing(first & 1))»
for value in closing(first):«break»return value»
def first_over(values, least):«for value in values:«if value > least:«return value»»return -1»
tree, oddity, ticker = [1, [2, [3]], 4], 1, count_up(0, 10**9)""",
)
