"""The arithmetic and control flow that every hot program has, as rules of a grammar.

`a`, `b`, `c`, `G` and `H` start as ints, `x`, `y` and `F` as floats, and `v` may be anything. What is stored for a
later turn is `bounded`, so that no number grows without end. For that reason too, the only string that arithmetic
meets is empty.
"""

RULES = """
small: 0 ¦ 1 ¦ 1 ¦ 2 ¦ 3 ¦ 5 ¦ 7 ¦ 10 ¦ 64 ¦ 255 ¦ 1000 ¦ (-1) ¦ (-2) ¦ (-9)
edge: 2147483647 ¦ 2147483648 ¦ (-2147483648) ¦ 4294967296 ¦ 3037000500 ¦ 9007199254740993 ¦ (2**61) ¦ (2**62 - 1)
  (2**62) ¦ (-2**62) ¦ (-2**62 - 1) ¦ (2**63 - 1) ¦ (2**63) ¦ (-2**63) ¦ (2**64 - 1) ¦ (2**64)
constant: $small ¦ $small ¦ $small ¦ 12345 ¦ 1103515245 ¦ 999999937 ¦ $wide
modulus: M ¦ M ¦ 1000000007 ¦ 998244353 ¦ 97 ¦ 10 ¦ 1024 ¦ 65521 ¦ (-1009) ¦ $wide_modulus
mask: 255 ¦ 65535 ¦ 2147483647 ¦ 4294967295 ¦ $wide_mask
divisor: $modulus ¦ $modulus ¦ 1 ¦ 2 ¦ 3 ¦ 7 ¦ 8 ¦ (-1) ¦ (-2) ¦ (-7) ¦ (-16) ¦ ($int | 1) ¦ ($int % 9 + 1)
  ($int or 5)
  (turn + 1) ¦ (-1 - turn)
shift: 0 ¦ 1 ¦ 2 ¦ 5 ¦ 13 ¦ ($int & 7) ¦ $wide_shift
real: 0.5 ¦ 1.0 ¦ 2.0 ¦ 0.1 ¦ (-1.5) ¦ 3.25 ¦ 0.001 ¦ 1000000.0 ¦ 0.0
odd_float: NAN ¦ INFINITY ¦ (-INFINITY) ¦ (-0.0) ¦ 0.0 ¦ 5e-324 ¦ 1e-300 ¦ 1e-39 ¦ 3e38 ¦ 1e39 ¦ 1.7e308 ¦ (-1e200)
  9007199254740992.0 ¦ 4.611686018427388e18 ¦ (-9.223372036854776e18)
odd: $odd_float ¦ $real ¦ $edge ¦ $edge ¦ $small ¦ True ¦ False ¦ None ¦ '' ¦ (10**30) ¦ (-3**70) ¦ Whole(6) ¦ Real(2.5)
anything: $odd ¦ $int ¦ $float ¦ $test ¦ 'text' ¦ ($int, $float) ¦ None

int: $int_variable ¦ $int_variable ¦ $int_variable ¦ $int_variable ¦ turn ¦ turn ¦ $constant ¦ $constant ¦ G ¦ H ‖
  ($int + $int) ¦ ($int + $int) ¦ ($int - $int) ¦ ($int * $int) ¦ ($int * $constant) ¦ ($int // $divisor)
  ($int % $divisor) ¦ ($int * $int % $modulus) ¦ ($int & $int) ¦ ($int | $int) ¦ ($int ^ $int) ¦ ($int << $shift)
  ($int >> $shift) ¦ (-$int) ¦ (~$int) ¦ ($int if $test else $int) ¦ ($int + $test) ¦ ($int or $int) ¦ ($int ** 2)
float: $float_variable ¦ $float_variable ¦ $float_variable ¦ $real ¦ F ‖ ($float + $float) ¦ ($float - $float)
  ($float * $float) ¦ ($float * $int) ¦ ($int - $float) ¦ ($float / $divisor) ¦ ($int / $divisor) ¦ (-$float)
  ($float / ($float or 1.5)) ¦ ($float % $float_divisor) ¦ ($float // $float_divisor) ¦ ($float if $test else $float)
float_divisor: 1.0 ¦ 0.75 ¦ (-2.5) ¦ 1000.0 ¦ $divisor
order: < ¦ <= ¦ > ¦ >= ¦ == ¦ !=
test: ($int_variable $order $int) ¦ (turn & 1 == 0) ¦ (turn % 3 == 0) ¦ (turn $order $moment) ‖ ($int $order $int)
  ($int % 5 $order 2) ¦ ($float $order $float) ¦ ($int $order $float) ¦ ($int $order $int $order $int) ¦ (not $int)
  (not $float) ¦ (not $test) ¦ ($test and $test) ¦ ($test or $test) ¦ (v is None) ¦ (v == $int) ¦ (not v)
bounded: $int % $modulus ¦ $int % $modulus ¦ ($int + $int) % $modulus ¦ ($int * $int + $int) % $modulus ¦ $int & $mask
  ($int & $mask) - $constant
bounded_float: $float % 1000.0 ¦ $float_variable * 0.5 + $float % 8 ¦ $float % 7.5 - 3.0 ¦ $float / 3
risky: $int // (turn % 50) ¦ $int % ($int & 15) ¦ $float / (turn % 64) ¦ $int / (turn - $moment) ¦ $float % (turn & 31)
  $int << ($moment - turn) % 70 - 1 ¦ $int >> turn % 80 - 2 ¦ v + $int ¦ v < $float ¦ -v ¦ $float ** (turn % 400)

simple: $int_variable = $bounded ¦ $int_variable = $bounded ¦ $int_variable += $bounded ¦ $int_variable -= $constant
  $int_variable += 1 ¦ $int_variable ^= $bounded ¦ $int_variable //= $divisor ¦ $int_variable >>= 1
  $int_variable, $int_variable = $int_variable, $bounded ¦ $float_variable = $bounded_float
  $float_variable += $float % 3 ¦ $float_variable *= $real ¦ v = $int ¦ v = $anything ¦ G = $bounded
  F = $bounded_float
  trail.append($int) ¦ trail.append($float) ¦ trail.append($test)
inner: range(3) ¦ range($int & 3) ¦ range(turn, turn + 4) ¦ range(9, $int % 5, -3) ¦ range(1, 8, $int % 3 + 2)
  (1, $int, 3)
caught: ArithmeticError, AttributeError, LookupError, TypeError, ValueError
statement: $simple ‖ $simple ¦ $simple ¦ $simple ¦ $simple ¦ $simple ¦ $simple ¦ $simple ¦ $simple ¦ $simple ¦ $simple
  if $test:«$statement» ¦ if $test:«$statement»else:«$statement» ¦ if $test:«$simple⏎$simple»elif $test:«$simple»
  if $test and turn % 5 == 1:«$leave» ¦ for k in $inner:«$int_variable = ($int + k) % $modulus⏎$statement»
  for k in $inner:«if k > $int:«break»$simple»else:«$simple»
  rest_of_bits = $int & 31⏎while rest_of_bits > 0:«rest_of_bits >>= 1⏎$simple»
  try:«v = $risky»except ($caught):«$simple» ¦ try:«$simple⏎trail.append($risky)⏎$simple»except ($caught):«pass»

change: G = $odd ¦ G = $constant ¦ H = $odd ¦ H += 1 ¦ F = $odd_float ¦ F = $odd ¦ M = $other_modulus
other_modulus: 1 ¦ 2 ¦ (-1) ¦ 0 ¦ 4096 ¦ (-998244353) ¦ 1000003 ¦ $edge ¦ 7.0 ¦ True
local_change: $int_variable = $odd ¦ $int_variable = $edge ¦ $float_variable = $odd_float ¦ $float_variable = $odd
  $int_variable += $edge ¦ v = $odd ¦ del $int_variable
  $int_variable, $float_variable = $float_variable, $int_variable
"""

# A program takes one of these, so that some keep to small numbers until a change comes.
WIDTHS = [
    """
wide: 31 ¦ 100003
wide_modulus: 1000003
wide_mask: 1023
wide_shift: 3
""",
    """
wide: $edge ¦ 6364136223846793005 ¦ $crossing ¦ $crossing
wide_modulus: (2**61 - 1) ¦ 1000000000000000003 ¦ (2**62) ¦ (2**63 - 25) ¦ (2**64) ¦ (-2**62) ¦ 10000000019
wide_mask: (2**62 - 1) ¦ (2**63 - 1) ¦ (2**64 - 1)
wide_shift: 31 ¦ 32 ¦ 62 ¦ 63 ¦ 64 ¦ (turn % 70)
""",
    """
wide: $crossing
wide_modulus: 1000000000039 ¦ (2**61 - 1)
wide_mask: (2**40 - 1)
wide_shift: (turn * 40 // $moment % 70)
""",
]

# These stay small for a while, and then pass the edge of a representation.
CROSSINGS = """
crossing: (2**$bits - $moment + turn) ¦ ($moment - turn - 2**$bits) ¦ (2**$bits // $moment * turn)
  (-2**$bits // $moment * turn)
bits: 31 ¦ 32 ¦ 53 ¦ 62 ¦ 62 ¦ 62 ¦ 63 ¦ 63 ¦ 64
"""

# It calls no built-in that a program may shadow.
SUPPORT = """
import array, bisect, builtins, collections, functools, gc, heapq, math, sys, weakref, zlib
NAN, INFINITY = float('nan'), float('inf')
class Whole(int):«pass»
class Real(float):«pass»
trail = []
errors = turn = 0
def scalars(variables):«
return [(name, variables[name]) for name in ('a', 'b', 'c', 'x', 'y', 'v') if name in variables]»
def places(error):«found, place = [], error.__traceback__
while place:«found.append((place.tb_frame.f_code.co_name, place.tb_lineno))⏎place = place.tb_next»
return found[:4], found[-4:]»
def report(*values):«seen = trail[:]⏎trail.clear()
print(zlib.crc32(repr(seen).encode()), zlib.crc32(repr(state()).encode()), *values)»
def recover(error):«global errors⏎errors += 1⏎report(type(error).__name__, error, places(error))⏎reset()
return errors % 16 == 0»
def count_up(start, stop):«while start < stop:«yield start⏎start += 1»»
def nothing():«pass»
"""
