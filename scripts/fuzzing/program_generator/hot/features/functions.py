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

CACHES = Feature(
    """
caching: functools.cache ¦ functools.lru_cache ¦ functools.lru_cache(None) ¦ functools.lru_cache(4)
  functools.lru_cache(32) ¦ functools.lru_cache(8, typed=True) ¦ functools.lru_cache(None, typed=True)
small_caching: $caching ¦ $caching ¦ functools.lru_cache(0) ¦ functools.lru_cache(1)
memoised: fibonacci ¦ paths ¦ weigh ¦ weigh ¦ refuse ¦ Solver.solve
argument: turn & 7 ¦ $int % 40 ¦ turn % 3 - 2 ¦ turn ¦ (1, 1.0, True)[turn % 3] ¦ 2**62 - 2 + turn % 4 ¦ favourite
int: fibonacci(turn % 12) ¦ fibonacci(turn * 100 // $turns % 100) ¦ paths(turn & 3, $int % 3) ¦ weigh($argument)
  weigh($argument, $argument) ¦ weigh($argument, second=turn & 1) ¦ weigh(('ab'[turn & 1], $argument)) ¦ weigh()
  solver.solve(turn & 7) ¦ $memoised.cache_info().hits ¦ forgetful(turn % 6)
simple: trail.append(weigh($argument))⏎trail.append(weigh.cache_info()) ¦ trail.append($memoised.cache_info())
  if turn % $period == 0:«$memoised.cache_clear()»v = fibonacci(turn & 15), fibonacci.cache_info()
  try:«v = refuse(turn % 9)»except KeyError as failure:«v = places(failure), refuse.cache_info()»
  v = paths(turn % 5, 2), paths.cache_info()
  @$caching⏎def local(n):«return n if n < 2 else local(n - 1) + local(n - 2)»v = local(turn & 7), local.cache_info()
risky: refuse($int % 9) ¦ weigh([turn]) ¦ weigh(1, 2, turn) ¦ fibonacci(None)
change: trail.append($memoised.cache_info())⏎$memoised.cache_clear() ¦ favourite = $odd ¦ favourite = (1, 2)
  weigh = $small_caching(weigh.__wrapped__) ¦ weigh = $small_caching(weigh) ¦ solver = Solver()
  weigh.__wrapped__.__defaults__ = ($constant, 2) ¦ paths.__wrapped__.__code__ = (lambda p, q: p - q).__code__
  fibonacci.cache_clear()⏎trail.append(fibonacci(150))
""",
    setup="""@$caching⏎def fibonacci(n):«return n if n < 2 else fibonacci(n - 2) + fibonacci(n - 1)»
@$caching⏎def paths(p, q):«return 1 if p <= 0 or q <= 0 else (paths(p - 1, q) + paths(p, q - 1)) % $modulus»
@$small_caching⏎def weigh(first=0, second=1):«trail.append((first, second))⏎return len(repr(first)) + G % 7»
@$small_caching⏎def refuse(n):«if n % 4 == 3:«raise KeyError(n)»return n and refuse(n // 2) + 1»
@$small_caching⏎def forgetful(n):«if n == 4:«forgetful.cache_clear()»return n and forgetful(n - 1) + n»
class Solver:«def __hash__(self):«return 1»@$caching⏎def solve(self, n):«return n and self.solve(n - 1) + H»»
solver, favourite = Solver(), 3""",
)

CALLBACKS = Feature(
    """
unary: score ¦ score ¦ noisy ¦ lambda n: -n ¦ lambda n: n % 3 ¦ lambda n: (n + $int) % 7 ¦ abs ¦ scorer.score ¦ scorer
  functools.partial(combine, turn) ¦ lambda n: max((n, 2), key=score)
sort_key: $unary ¦ $unary ¦ lambda n: (n & 1, -n) ¦ lambda n: n * $float ¦ str
  functools.cmp_to_key(lambda p, q: q - p)
binary: combine ¦ combine ¦ lambda p, q: (p * 3 + q) % $modulus ¦ max ¦ lambda p, q: p ^ $int
batch: batch ¦ batch ¦ batch[:turn % 5 + 1] ¦ ($int, turn & 7, 3) ¦ range(turn % 4 + 1)
int: min($batch, key=$sort_key) ¦ max($batch, key=$sort_key) ¦ max($int, $int, key=$sort_key) ¦ sum(map($unary, $batch))
  sorted($batch, key=$sort_key)[0] ¦ functools.reduce($binary, $batch) ¦ functools.reduce($binary, $batch, $int)
  len(list(filter($unary, $batch))) ¦ sum(map($binary, $batch, $batch)) ¦ next(filter($unary, $batch), 0)
  placed($int, q=$int) ¦ placed($int, r=turn, q=1)
test: any(map($unary, $batch)) ¦ all(map($unary, $batch))
inner: map($unary, $batch) ¦ filter($unary, $batch)
simple: trail.append(sorted($batch, key=$sort_key, reverse=$test)) ¦ batch.sort(key=$sort_key)⏎batch[0] = $int % 50
  trail.append(list(map($unary, filter($unary, $batch)))) ¦ trail.append(max($batch, key=$sort_key))
  made = [lambda: k + turn for k in range(3)]⏎trail.append([each() for each in made])
  made = []⏎for k in range(3):«made.append(lambda n, m=k: n * m + k)⏎v = made[0](turn)»v = v, made[1]($int)
  for k in range(2):«def step(n):«return n + k + $int»delayed.append(step)»v = delayed[0](1)
  grow, read = make_cell_pair($int)⏎for k in range(turn & 3):«grow(k)»trail.append(read())
risky: sorted($batch, key=lambda n: 9 // (n - turn % 20)) ¦ min(batch[:turn & 3], key=score) ¦ max((1, v), key=score)
  list(map(lambda n: next(iter(range(n & turn))), batch)) ¦ functools.reduce(combine, batch[:turn & 3]) ¦ placed(p=turn)
change: score = lambda n: n * 0.5 ¦ score = noisy ¦ score.__code__ = (lambda n: $odd).__code__ ¦ batch[1] = $odd
  batch.extend(range(9)) ¦ combine = lambda p, q: p - q ¦ scorer.weight = $odd ¦ Scorer.__call__ = lambda self, n: 1
  score = lambda n: batch.append(batch.pop() if batch else 1) or n ¦ placed.__defaults__ = (5, $odd)
""",
    setup="""def score(n):«return (n * 7 + H) % 11»
def noisy(n):«trail.append(n)⏎return n & 3»
def combine(p, q):«return (p * 31 + q) % $modulus»
def placed(p, /, q=2, r=3):«return p - q * r»
def make_cell_pair(total):«def grow(n):«nonlocal total⏎total += n»return grow, lambda: total»
class Scorer:«weight = 3⏎def score(self, n):«return n * self.weight % 5»__call__ = score»
batch, scorer, delayed = [5, 3, 8, 1, 4], Scorer(), collections.deque(maxlen=3)""",
    state="batch",
)
