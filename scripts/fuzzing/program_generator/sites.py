"""One call site or loop that meets changing things: kinds of method, `super`, named tuples, ranges and namespaces."""

import random

from program_generator.grammar import Grammar, lay_out

GRAMMAR = Grammar("""
class: A ¦ B ¦ C ¦ P ¦ L
object: a ¦ a ¦ b ¦ c ¦ $class
name: x ¦ f ¦ append
field: x ¦ f
plain: show ¦ staticmethod(show) ¦ classmethod(show) ¦ property(show)
member: 1 ¦ show ¦ show ¦ staticmethod(show) ¦ classmethod(show) ¦ property(show) ¦ property(show, show) ¦ len
  vars(P)['y'] ¦ classmethod(property(show)) ¦ functools.partial(show, 1) ¦ A
made: A() ¦ B() ¦ C() ¦ P(1, 2) ¦ Q(show, 4) ¦ L([1, 2]) ¦ T((1, 2)) ¦ tuple.__new__(P, ()) ¦ [1, 2] ¦ D(x=1) ¦ Guard()
  B ¦ Slotted() ¦ S('ab') ¦ {'x': 2} ¦ b'ab' ¦ 'aé€'
bound: 0 ¦ 1 ¦ 3 ¦ -2 ¦ turn ¦ True ¦ 2.0 ¦ Index()
range: range($bound) ¦ range($bound, $bound) ¦ range($bound, $bound, $bound) ¦ range(2**61 - 1, 2**61 + 1)
  range(2**62 - 2, 2**62 + 1) ¦ range() ¦ range(stop=1)
mapping: {'x': 1} ¦ D(x=1) ¦ {S('x'): 1} ¦ {1: 2} ¦ vars($object) ¦ $object ¦ space ¦ {}
use: $object.$name ¦ $object.$name ¦ $object.$field() ¦ $object.$name(1) ¦ $object.$name(1) ¦ $object.$field(k=1)
  super($class, $object).$name(1) ¦ super($class, $object).$name ¦ $object.y
  $object.__class__.__name__ ¦ len($object)
  type($object).__name__ ¦ [i for i in $range] ¦ $object[0] ¦ $object['x'] ¦ 'x' in $object ¦ 1 if $object else 0
  show(**$mapping) ¦ take(**$mapping) ¦ take(*$object, **$mapping) ¦ take(x=1, **$mapping) ¦ $object.__name__
  eval(code, space) ¦ eval(code, {'x': turn}) ¦ eval(code, D(x=3)) ¦ eval(code, space, $mapping) ¦ {$object: 1}[$object]
  type(take)(reader.__code__, $mapping)() ¦ $object == $object ¦ hash($object) == hash((1, 2))
action: note($use) ¦ note($use) ¦ note($use) ¦ note($use) ¦ note($use) ¦ for i in $range:«note(i)» ¦ $change
  $object.$name = turn ¦ $object.$name = show ¦ for i in $object:«note(i)» ¦ i, j = $object ¦ a, b, c = b, c, a
  for i, j in zip($object, $range):«note([i, j])» ¦ for i, j in enumerate($object):«note(i)»
change: $class.$name = $member ¦ $class.$name = $member ¦ del $class.$name ¦ del $object.$name ¦ vars($object)
  M.$name = $member ¦ a = $made ¦ b = $made ¦ globals()['range'] = lambda *n: n ¦ globals()['len'] = show
  globals()['super'] = lambda *n: B ¦ globals()['type'] = lambda x: B ¦ C.__bases__ = (A,) ¦ space['x'] = turn
  space.pop('x') ¦ space['len'] = show ¦ $class.__setattr__ = show ¦ $class.__getattribute__ = show
  $class.__len__ = lambda self: 0 ¦ $class.__iter__ = lambda self: iter('xy') ¦ $class.__getitem__ = Guard.item
  staticmethod.__init__(vars($class)['$name'], take) ¦ vars($object)['$name'] = take
  $class.__bool__ = lambda self: False
attempt: try:«$action»except Exception as e:«note(e)»
alter: try:«$change»except Exception as e:«note(e)»
""")

PROGRAM = """
def show(*values, kind=type, **named):«print([kind(each).__name__ for each in values], list(named))⏎return 5»
def take(x=0, y=0, **rest):«rest.clear()⏎return y»
def reader():«return x»
class M(type):«pass»
class A(metaclass=M):«f = $plain⏎def __init__(self):«self.x = 1»»
class B(A):«append = $plain»
class C(B):«f = $plain»
class Guard(A):«__setattr__ = show⏎def item(self, key):«return [7][key]»
def __init__(self):«object.__setattr__(self, 'x', 2)»»
class Slotted:«__slots__ = ('x', 'f')»
class Index:«__index__ = lambda self: 2»
P = collections.namedtuple('P', 'x y')
class Q(P):«pass»
class L(list):«pass»
class T(tuple):«pass»
class S(str):«pass»
class D(dict):«__getitem__ = lambda self, key: 9»
space, code = {'x': 0}, compile('[x, len([])]', '', 'eval')
def run(a, b, c):«for turn in [0, 1, 2, 3, 4, 5]:«$attempt⏎$attempt⏎$attempt⏎$attempt⏎$attempt⏎$attempt
if turn % 2:«$alter⏎$alter»else:«a, b, c = b, c, a»»»
run($made, $made, $made)
""".replace("\n", "⏎")


def program(source: random.Random) -> str:
    return lay_out(GRAMMAR.expand(source, PROGRAM, 0))
