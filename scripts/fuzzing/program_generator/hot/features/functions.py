"""Closures, caches, and functions that native code calls."""

from program_generator.hot.features.feature import Feature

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
