"""Control flow: loops, handlers, `with`, generators, coroutines, closures, comprehensions and `match`.

The programs need no prelude. Each body runs several times with other values, so that instructions specialise wrongly.
"""

import random

from program_generator.grammar import Grammar, lay_out

COMMON = """
name: a ¦ b ¦ c
constant: 0 ¦ 1 ¦ 2 ¦ 3 ¦ -1 ¦ 2.5 ¦ 4611686018427387903 ¦ None ¦ 'x' ¦ (1, 2) ¦ [0, 1, 2] ¦ {'k': 1}
  frozendict(k=2)
number: 0 ¦ 1 ¦ 2 ¦ 7
operator: + ¦ - ¦ // ¦ % ¦ &
value: $name ¦ $name ¦ $name ¦ $number ¦ $number ¦ $constant ¦ box.x ‖ say($value) ¦ ($value $operator $value)
  ($test) ¦ ($value if $test else $value) ¦ ($value and $value) ¦ ($value or $value) ¦ ($name := $value)
  ($value, $value) ¦ [$pure for $name in $items if $name] ¦ [f() for f in [lambda: $pure for $name in $items]]
  items[$value] ¦ (lambda a, b=$value, *c: $pure)($value) ¦ {$name: $pure for $name in $items}
  list($pure for $name in $items) ¦ say($value, $value) ¦ say(*$items, k=$value) ¦ $suspend ¦ $suspend
  {1: $value, 2: $value} ¦ f'{$name!r}' ¦ [*$items for $name in $items] ¦ t'{$name}{$pure:{$pure}}'.values
  {**{1: $pure} for $name in $items} ¦ list(*$items for $name in $items) ¦ sorted(locals().keys() & {*'abcde'})
pure: $name ¦ $number ‖ ($pure $operator $pure) ¦ ($pure, $pure) ¦ say($pure) ¦ [$pure for $name in $items]
test: $name ¦ $name < $number ¦ $name == $name ¦ flip() ¦ flip() ‖ not $value ¦ $value is None ¦ $test and $test
  $test or $test ¦ $value < $value <= $value ¦ $value in $items
items: range(3) ¦ (1, 0) ¦ [a, b] ¦ () ¦ counted() ¦ 'xy'
error: ValueError ¦ KeyError ¦ TypeError ¦ Exception ¦ ZeroDivisionError ¦ StopIteration
target: $name ¦ $name ¦ $name ¦ box.x ¦ items[$number] ‖ items[$value]
pair: a, b ¦ $name, $name ¦ c, a ¦ b, c ¦ $name, box.x ¦ items[$name], $name ¦ $name, items[$name]
pattern: $number ¦ None ¦ 'x' ¦ int() ¦ (0 | 1) ¦ [_, _] ¦ [a, *b] ¦ {'k': c} ¦ float(a) ‖ [$pattern, *_]
  ($pattern as d)
simple: say($value) ¦ say(a, b, c) ¦ $target = $value ¦ $target $operator= $value ¦ $target = $target = $value
  $pair = $value, $value ¦ $name, *$name = $items ¦ $name += 1 ¦ say(repr(sys.exception())) ¦ $suspend
leave: return $value ¦ raise $error($value) ¦ raise ¦ raise $error from $error() ¦ assert $test, $value ¦ del $name
  $jump ¦ $jump ¦ $jump ¦ raise ExceptionGroup('g', [ValueError(1), KeyError(2)])
block: «$statement» ¦ «$statement⏎$statement» ¦ «$statement⏎$leave»
statement: $simple ‖ if $test:$block ¦ if $test:$block else:$block ¦ if $test:«$leave» ¦ try:$block finally:$block
  for $name in $items:«↻$statement⏎$statement↺» ¦ for $target in $items:«↻$statement⏎$leave↺» else:$block
  while fuel() and ($test):«↻$statement⏎$statement↺» ¦ try:$block except $error:$block ¦ try:$block except:$block
  try:$block except ($error, $error) as e:«say(repr(e), repr(e.__context__))⏎$statement» else:$block finally:$block
  try:$block except* $error as e:«say(repr(e))» except* KeyError:«raise» ¦ with Manager($test) as $target:$block
  with Manager(0), Manager(flip()):$block ¦ match $value:«case $pattern:$block case $pattern if $test:$block»
  match $value:«case $pattern:$block case _:$block» ¦ def inner():«nonlocal a⏎a = $pure⏎return $pure»say(inner())
  class Inner:«b = $pure⏎say(b, $pure)» ¦ try:$block except Exception as $name:«$name = 1⏎$statement» ¦ $special
  try:$block except $error, $error:$block ¦ type Alias[T] = $pure⏎say(Alias.__value__)
  def inner[T: $pure = $pure](x: $pure) -> T:«pass»say(inner.__annotations__, inner.__type_params__[0].__bound__)
  class Inner[T]:«b: $pure = $pure⏎if $name:«c: $pure»»say(Inner.__annotations__)
jump: ↯
"""

SETTING = """
import sys
def say(*values, **named):«print(*values, named or '')⏎return values[0] if values else 0»
ticks = [0]
def fuel():«ticks[0] += 1⏎return ticks[0] % 4»
def flip():«ticks.append(0)⏎return len(ticks) % 3 == 0»
def counted():«yield say(1)⏎yield say(2)»
class Manager:«def __init__(self, swallows):«self.swallows = swallows»def __enter__(self):«return say('in') and 1»
def __exit__(self, kind, error, _):«say('out', repr(error))⏎return self.swallows»
async def __aenter__(self):«return await self»
async def __aexit__(self, *error):«await self⏎return self.__exit__(*error)»
def __await__(self):«return (yield 'wait')»»
class box:«x = 1»
box, items, kept = box(), [0, 1, 2], []
""".replace("\n", "⏎")

# A suspended generator is kept, because the moment at which it is finalized is unspecified.
DRIVE = """kept.append(g := f(*arguments))⏎say(g.send(None))⏎for step in range(4):«say(g.$resume)»"""
DRIVE_STREAM = """kept.append(g := f(*arguments))⏎for step in range(4):«job = g.$resume if step else g.asend(None)
    try:«for _ in range(50):«say(job.send(None))»»except StopIteration as e:«say(e.args)»»"""
RESUME = "resume: send(step) ¦ send(None) ¦ send(1) ¦ send(2) ¦ throw($error(5)) ¦ close()"

FORMS = [
    ("def", "say(f(*arguments))", Grammar(COMMON, "suspend: say($name)\nspecial: pass")),
    (
        "def",
        DRIVE,
        Grammar(COMMON, RESUME, "suspend: (yield $name) ¦ (yield from counted())\nspecial: $name = yield $value"),
    ),
    (
        "async def",
        DRIVE_STREAM,
        Grammar(
            COMMON.replace("return $value", "return"),
            "resume: asend(step) ¦ asend(None) ¦ __anext__() ¦ athrow($error(5)) ¦ aclose()",
            "suspend: (await Manager(0)) ¦ (yield $name)\nspecial: $name = yield $value",
        ),
    ),
    (
        "async def",
        DRIVE,
        Grammar(COMMON, RESUME, "suspend: (await Manager(0))\nspecial: async with Manager($test) as $name:$block"),
    ),
]


def place_jumps(source: random.Random, text: str) -> str:
    """↯ becomes `break` or `continue` between ↻ and ↺, which mark a loop's body."""
    pieces = []
    depth = 0
    for character in text:
        depth += {"↻": 1, "↺": -1}.get(character, 0)
        if character == "↯":
            pieces.append(source.choice(("break", "continue")) if depth else "pass")
        elif character not in "↻↺":
            pieces.append(character)
    return "".join(pieces)


def program(source: random.Random) -> str:
    keyword, drive, grammar = source.choice(FORMS)
    ending = "yield" if drive == DRIVE_STREAM else "return"
    text = f"""{keyword} f(a, b, c=2):«$statement⏎$statement⏎$statement⏎{ending} a, b»
        for arguments in [(0, 1), (1, 2), (2, 3, 0), (3, $constant), ($constant, $constant)]:«try:«{drive}»
        except Exception as e:«say(repr(e), repr(e.__context__), repr(e.__cause__))
        say(type(e).__name__, 'on line', e.__traceback__.tb_next and e.__traceback__.tb_next.tb_lineno)»»
        say = lambda *values, **named: 0""".replace("\n", "⏎")
    return lay_out(SETTING + place_jumps(source, grammar.expand(source, text, source.randrange(2, 5))))
