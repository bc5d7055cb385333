"""Built-in functions and rarer operators on numbers, and the identity of NaNs."""

from program_generator.hot.features.feature import Feature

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

POWERS = Feature(
    """
base: ($int % 19 - 9) ¦ ($int % 70000) ¦ 2 ¦ 10 ¦ (-1) ¦ (-2) ¦ 0 ¦ (turn & 1 == 0) ¦ (3037000500 - $moment + turn)
exponent: 0 ¦ 1 ¦ 3 ¦ 4 ¦ (turn & 7) ¦ ($int % 5) ¦ (turn % 66) ¦ (turn * 66 // $turns) ¦ degree
dividend: $float ¦ $float ¦ (turn * 0.25 - 40) ¦ (-turn * 0.1) ¦ $int ¦ (-0.0) ¦ (turn * 1e15) ¦ (turn * 5e-324)
part: 0.1 ¦ 0.25 ¦ (-0.5) ¦ 3.0 ¦ (-7) ¦ 1e-300 ¦ 1e300 ¦ INFINITY ¦ (turn % 9 - 4.5) ¦ ($float or 2.0) ¦ unit
half: (turn * 0.5 - 99) ¦ (turn / 8) ¦ (turn * 0.005) ¦ ($float % 1e6) ¦ (2.0**52 - $moment + turn - 0.5)
  (2.0**62 / $moment * turn)
int: ($base ** $exponent) ¦ ($base ** $exponent % $modulus) ¦ pow($base, $exponent) ¦ round($half) ¦ round(-$half)
  round($int, turn % 4 - 2) ¦ round($int) ¦ int($half // 0.75) ¦ math.lcm($int, $int) ¦ pow($int, $int & 255, $modulus)
float: ($dividend // $part) ¦ ($dividend % $part) ¦ divmod($dividend, $part)[turn & 1] ¦ round($half, turn % 5 - 1)
  ((turn % 9 + 1) ** -$exponent) ¦ (($float % 5 - 2) ** $exponent) ¦ (2 ** ($float % 9)) ¦ min($float, $float, $float)
simple: trail.append($base ** $exponent) ¦ trail.append(($dividend // $part, $dividend % $part))
  trail.append(round($half)) ¦ v = $base⏎v **= $exponent ¦ v = $dividend⏎v //= $part ¦ v = $dividend⏎v %= $part
risky: $base ** (turn % 5 - 2) ¦ $dividend // (turn % 7 * 0.5) ¦ $dividend % (turn % 7 * -0.5) ¦ round(v)
  round($float * 1e306) ¦ pow(turn, -1, 30) ¦ round((turn - $moment) ** 0.5, 3)
change: degree = $small % 70 ¦ degree = -1 ¦ degree = 2.0 ¦ degree = True ¦ unit = $odd_float ¦ unit = $odd
""",
    setup="degree, unit = 3, 1.5",
)

# The tiers may differ on `is` between equal floats, so it is asked only of NaNs.
IDENTITY = Feature(
    """
suspect: NAN ¦ blank ¦ blank ¦ $float_variable ¦ (INFINITY - INFINITY) ¦ (blank + 1.0) ¦ (-blank) ¦ abs(blank)
  (turn * 1e308 * (turn > $moment) * 0.0) ¦ (ceiling * 0.0) ¦ (ceiling - ceiling) ¦ samples[turn & 3] ¦ packed[turn & 1]
alike: x ¦ x ¦ (x, 1)[0] ¦ [x][0] ¦ itself(x) ¦ float(x) ¦ (+x) ¦ (x * 1.0) ¦ max(x, 0.5) ¦ min(x, x) ¦ max(x, turn)
  (x if turn & 1 else 0.5) ¦ (x or 1.0) ¦ $suspect
sameness: (x is v) & (x != x) ¦ (x is not v) | (x == x) ¦ x in [v] ¦ x in (1.0, v) ¦ (x, 1) == (v, 1) ¦ [x] == [v]
  x in {v} ¦ {x: 1}.get(v) ¦ (x, 1) in {(v, 1)} ¦ (x, 1) < (v, 2) ¦ [v, x].count(x) ¦ len({x, v}) ¦ is_same(x, v)
  x in samples ¦ v in marks
test: is_same($suspect, $suspect) ¦ ($suspect in samples) ¦ ($float_variable in [$float_variable]) ¦ (blank in marks)
simple: x = $suspect⏎v = $alike⏎trail.append($sameness)⏎x = 0.5 ¦ x = $suspect⏎v = $alike⏎$simple⏎v = $sameness⏎x = 1.5
  x = $suspect⏎for v in ($alike, $suspect, x):«trail.append($sameness)»x = 2.5
  v = $suspect⏎for k in range(3):«x, v = v, $alike⏎trail.append($sameness)»x = 0.5
  for x, v in zip(samples, [samples[0], $suspect, blank]):«trail.append($sameness)»x = 0.5
  x = $suspect⏎marks[x] = turn⏎v = $alike⏎trail.append((marks.get(v), marks.pop(x, None), len(marks)))⏎x = 0.5
  x = samples[turn & 3] = $suspect⏎v = samples[turn & 3]⏎trail.append($sameness)⏎x = 0.5
change: blank = NAN ¦ blank = float('nan') ¦ blank = 2.5 ¦ ceiling = INFINITY ¦ ceiling = INFINITY ¦ packed[0] = NAN
  samples[:2] = NAN, blank ¦ marks[blank] = 1
""",
    setup="""def itself(value):«return value»
def is_same(first, second):«return (first is second) & (first != first)»
blank, ceiling = (0.5, NAN)[$small & 1], 9.5⏎samples = [0.5, 1.5, blank, 2.5]⏎marks = {NAN: 0}
packed = array.array('d', [0.5, blank])""",
    state="samples marks",
)
