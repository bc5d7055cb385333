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
