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
