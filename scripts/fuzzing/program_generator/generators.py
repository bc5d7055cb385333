"""Generators that delegate to each other inside handlers, and are resumed and drained in every way by turns."""

import random

from program_generator.grammar import Grammar, lay_out

GRAMMAR = Grammar("""
item: 0 ¦ 1 ¦ 1 ¦ 2 ¦ n ¦ n ¦ 2.5 ¦ 2**62 ¦ 's' ¦ (n, 1) ¦ Loud() ¦ None
error: ValueError ¦ KeyError ¦ StopIteration ¦ GeneratorExit
caught: ValueError ¦ KeyError ¦ Exception ¦ GeneratorExit
inner: below(n + 1) ¦ below(n + 1) ¦ below(n + 1) ¦ [1, 2] ¦ range(2) ¦ Relay(below(n + 1)) ¦ kept[0] ¦ kept[-1]
  (x for x in below(n + 1)) ¦ ((x, n) for x in below(n)) ¦ $adapter
adapter: zip(below(n + 1)) ¦ zip(below(n), below(n)) ¦ enumerate(below(n)) ¦ map(state, below(n))
  filter(None, below(n)) ¦ itertools.islice(below(n), 1, 9) ¦ itertools.chain(below(n)) ¦ zip(below(n), strict=True)
  map(max, below(n), below(n), strict=True) ¦ (*x for x in (below(n), [1]))
consumer: sum ¦ list ¦ tuple ¦ any ¦ all ¦ min ¦ max ¦ sorted ¦ set ¦ dict ¦ ''.join ¦ collections.deque ¦ math.fsum
  next ¦ bytes ¦ dict.fromkeys ¦ math.prod ¦ collections.Counter ¦ [0].extend
consume: $consumer(s) ¦ $consumer(s) ¦ $consumer(s) ¦ 1 in s ¦ [*s] ¦ [x for x in s] ¦ [y for x, y in s] ¦ sum(s, 0.5)
  max(s, key=state) ¦ list(map(state, s)) ¦ list(itertools.islice(s, 2)) ¦ min(s, default=7)
simple: yield $item ¦ yield $item ¦ print((yield $item)) ¦ print((yield from $inner)) ¦ yield from $inner ¦ state(n)
  yield from $inner ¦ state(n) ¦ n = n + (yield 1).__bool__() ¦ s = $inner⏎note($consume)
statement: $simple ‖ try:«raise ValueError(n)»except ValueError:$block ¦ try:«$item[n]»except Exception:$block
  try:$block except $caught as e:«print(repr(e), repr(e.__context__))⏎$statement» ¦ try:$block finally:«$simple»
  for x, y in enumerate($inner):«yield y» ¦ for x in $inner:«yield x⏎$statement»
  if n % 2:«return $item» ¦ if n % 2:«raise $error(n)» ¦ if n == 2:«raise»
block: «$statement» ¦ «$statement⏎$statement»
drive: note($consume) ¦ note($consume) ¦ note(next(s)) ¦ note(next(s)) ¦ note(s.send(1)) ¦ note(s.throw($error(9)))
  note(s.close()) ¦ for x in s:«note(x)⏎break» ¦ x, y = s ¦ note(next(kept[-1])) ¦ kept[-1].close() ¦ s = h(1)
  note(s.gi_yieldfrom) ¦ note(s.gi_frame and s.gi_frame.f_locals['n']) ¦ note(kept[-1].throw($error))
handling: $drive ¦ $drive ¦ try:«raise KeyError(8)»except KeyError:«$drive⏎state(0)»
attempt: try:«$handling»except BaseException as e:«print(repr(e), repr(e.__context__), repr(e.__cause__))»
""")

# Every generator is kept, because the moment at which one is finalized is unspecified.
PROGRAM = """
survivors.append(kept := [])
def keep(function):«return lambda n: kept.append(function(n)) or kept[-1]»
def state(value):«print(repr(sys.exception()), [each.gi_running for each in kept[:4]])⏎return 1»
class Loud:«__repr__, __hash__ = (lambda self: 'loud'), (lambda self: 5)
__radd__ = __add__ = __lt__ = __gt__ = lambda self, other: state(0)⏎__bool__ = lambda self: not state(0)»
class Relay:«def __init__(self, s):«self.s, self.send, self.throw = s, s.send, s.throw»
__iter__, __next__ = (lambda self: self), (lambda self: next(self.s))»
def e0(n):«yield 1⏎yield 2⏎return n»
def f(n, below=keep(e0)):«yield 0⏎$statement⏎$statement»
def g(n, below=keep(f)):«$statement⏎$statement⏎yield 3»
def h(n, below=keep(g)):«$statement⏎yield from below(n)⏎$statement»
h = keep(h)
for turn in range(2):«s = h(turn)⏎$attempt⏎$attempt⏎$attempt⏎$attempt⏎$attempt⏎state(0)»
print = note = lambda *values: 0
""".replace("\n", "⏎")


def program(source: random.Random) -> str:
    return lay_out(GRAMMAR.expand(source, PROGRAM, source.randrange(1, 4)))
