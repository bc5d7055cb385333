"""Classes with special methods, used through operators and built-ins, and changed while caches remember them."""

import itertools
import random
import re

from program_generator.grammar import Grammar, lay_out

GRAMMAR = Grammar("""
base: object ¦ object ¦ object ¦ object ¦ int ¦ list ¦ dict ¦ str ¦ tuple ¦ float ¦ Exception
  frozendict
result: NotImplemented ¦ NotImplemented ¦ 0 ¦ 1 ¦ 1 ¦ 2 ¦ -1 ¦ True ¦ 2.5 ¦ 's' ¦ None ¦ [1] ¦ iter([1, 2]) ¦ 2**70
  throw(AttributeError) ¦ throw(IndexError) ¦ throw(TypeError) ¦ throw(StopIteration) ¦ memoryview(b'12')
class: A ¦ B ¦ C
object: a ¦ b ¦ c
operand: $object ¦ $object ¦ $object ¦ 1 ¦ 2.5 ¦ 's' ¦ [1] ¦ (1,) ¦ None
field: x ¦ y
special: add ¦ radd ¦ iadd ¦ mul ¦ rmul ¦ imul ¦ sub ¦ rsub ¦ or ¦ ror ¦ pow ¦ rpow ¦ eq ¦ ne ¦ lt ¦ gt ¦ le ¦ ge ¦ neg
  abs ¦ bool ¦ len ¦ hash ¦ index ¦ int ¦ float ¦ round ¦ str ¦ format ¦ call ¦ contains ¦ iter ¦ reversed ¦ getitem
  setitem ¦ delitem ¦ missing ¦ getattr ¦ setattr ¦ delattr ¦ get ¦ set ¦ delete ¦ enter ¦ exit ¦ init ¦ buffer
  release_buffer ¦ complex ¦ trunc ¦ bytes
member: __${special}__ = method($result) ¦ __${special}__ = method($result) ¦ __${special}__ = method($result)
  __${special}__ = method($result) ¦ __${special}__ = method($result) ¦ $field = $plain
  def y(self):«return super().y()»
plain: 1 ¦ method(5) ¦ property(method($result)) ¦ property(method(1), method(2)) ¦ classmethod(method(3))
members: $member⏎$member⏎$member⏎$member⏎$member⏎$member⏎$member⏎$member
layout: pass ¦ pass ¦ pass ¦ __slots__ = ('z',) ¦ __slots__ = ()
parents: A ¦ B ¦ B, A ¦ $base
operator: + ¦ * ¦ - ¦ |
comparison: == ¦ != ¦ < ¦ > ¦ <= ¦ >=
function: bool ¦ len ¦ int ¦ float ¦ str ¦ abs ¦ round ¦ list ¦ callable ¦ range ¦ hex ¦ format ¦ sum ¦ vars
  math.floor ¦ bytes ¦ complex ¦ float.from_number ¦ b'12'.find
use: $object $operator $operand ¦ $operand $operator $object ¦ $object $comparison $operand
  $operand $comparison $object ¦ $function($object) ¦ -$object ¦ not $object ¦ $object($operand) ¦ $object[$operand]
  $operand in $object ¦ $object.$field ¦ $object.$field ¦ $object.$field() ¦ $class.$field ¦ [1, 2, 3][$object]
  $object in [$operand, $operand] ¦ $object[1:] ¦ [$object] $comparison [$object] ¦ max($object, $operand)
  hasattr($object, '$field') ¦ [*$object] ¦ f'{$object:3}' ¦ isinstance($object, $class) ¦ $class()
  '%s %d' % ($object, $object) ¦ super($class, $object).$field ¦ $object.z ¦ pow($operand, $object, 5)
action: note($use) ¦ note($use) ¦ note($use) ¦ note($use) ¦ t = $operand⏎t $operator= $object⏎note(t) ¦ $change
  $object[$operand] = 1 ¦ del $object[0] ¦ with $object as t:«note(t)» ¦ t, u = $object ¦ $object.$field += 1
change: $object.$field = $operand ¦ $object.z = 3 ¦ del $object.$field ¦ $class.$field = $plain ¦ del $class.$field
  $class.__${special}__ = method($result) ¦ $object.__class__ = $class ¦ $object.__dict__['$field'] = 7
  $class.x = $object ¦ $object.__dict__ = {'x': 8} ¦ vars($object).clear() ¦ a, b, c = b, c, a
attempt: try:«$action»except Exception as e:«note(e)»
""")

PROGRAM = """
class A($base):«$layout⏎__repr__ = lambda self: 'a'⏎$members»
class B(A):«$layout⏎__repr__ = lambda self: 'b'⏎$members»
class C($parents):«$layout⏎__repr__ = lambda self: 'c'⏎$members»
def f(a, b, c):«for turn in range(6):«$attempt⏎$attempt⏎$attempt⏎$attempt⏎$attempt
if turn == 3:«try:«$change»except Exception as e:«note(e)»»»»
f(A.__new__(A), B.__new__(B), C.__new__(C))
""".replace("\n", "⏎")


def program(source: random.Random) -> str:
    text = GRAMMAR.expand(source, PROGRAM, 0)
    numbers = itertools.count()
    return lay_out(re.sub(r"\bmethod\(", lambda _: f"special({next(numbers)}, lambda: ", text))
