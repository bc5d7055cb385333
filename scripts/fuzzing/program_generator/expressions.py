"""Expressions over the built-in types and their methods. Sets hold only numbers, whose order is specified."""

import random

from program_generator.grammar import SYMBOL, Grammar

VALUES = r"""
small: 0 ¦ 1 ¦ 2 ¦ 3 ¦ 5 ¦ 9 ¦ (-1) ¦ (-2) ¦ (-7) ¦ True
int: $small ¦ $small ¦ (255) ¦ (10**9+7) ¦ (2**31) ¦ (4611686018427387903) ¦ (-4611686018427387904) ¦ (2**62) ¦ (2**63)
  (-2**63) ¦ (2**64-1) ¦ (2**53+1) ¦ (10**30) ¦ (-3**100) ¦ (2**1024) ‖ ($int $arithmetic $int) ¦ ($int $bitwise $int)
  ($int $arithmetic $int) ¦ (-$int) ¦ (~$int) ¦ abs($int) ¦ ($int << $small * 13) ¦ ($int >> $small * 13) ¦ len($sized)
  pow($int, $small, $int) ¦ int($float) ¦ round($float) ¦ round($int, $small) ¦ int($numeral) ¦ int($numeral, $base)
  ($int).bit_length() ¦ ($int).bit_count() ¦ int.from_bytes($bytes, $order, signed=$bool) ¦ hash($int) ¦ hash($finite)
  hash($numbers) ¦ $str.$search($str) ¦ $str.$search($str, $small, $index) ¦ $bytes.$search($bytes, $index)
  $bytes.$search($small) ¦ $list.count($any) ¦ $list.index($any, $small, $small) ¦ $range.index($int) ¦ $range[$index]
  $bytes[$index] ¦ ord($str[:1]) ¦ sum($numbers, $int) ¦ max($int, $int) ¦ min($numbers) ¦ hash(frozenset($set))
  math.gcd($int, $int) ¦ math.lcm($int, $int) ¦ math.isqrt($int) ¦ math.comb($int, $small) ¦ math.floor($float)
  hash(slice($bound, $bound, $bound)) ¦ hash(frozendict.fromkeys($numbers)) ¦ memoryview($bytes).count($small)
  memoryview($bytes).index($int, $small, $index) ¦ math.sumprod($numbers, $numbers) ¦ (~$bool)
index: $small ¦ $small ¦ $small ¦ 100 ¦ (-100) ¦ (2**63) ¦ (-2**70)
bound: $index ¦ None
slice: $bound:$bound ¦ $bound:$bound:$bound ¦ ::-1 ¦ $small: ¦ :$small
arithmetic: + ¦ - ¦ * ¦ // ¦ %
bitwise: & ¦ | ¦ ^
comparison: == ¦ != ¦ < ¦ <= ¦ > ¦ >=
base: 0 ¦ 2 ¦ 10 ¦ 16 ¦ 36
order: 'big' ¦ 'little'
search: find ¦ rfind ¦ index ¦ rindex ¦ count
numeral: '12' ¦ ' -0_7 ' ¦ '0x_1F' ¦ '1e3' ¦ '1__0' ¦ '٣' ¦ '-inf' ¦ '.5' ¦ '1+2j' ¦ '(j)' ¦ '' ¦ '0b1' ‖ str($number)
finite: 0.0 ¦ (-0.0) ¦ 1.0 ¦ 0.1 ¦ 2.5 ¦ (-1.5) ¦ 1e16 ¦ 1e-5 ¦ 123456.789 ¦ 1e308 ¦ 5e-324 ¦ 1e77
  4.611686018427388e18
float: $finite ¦ $finite ¦ $finite ¦ float('inf') ¦ float('nan') ‖ ($float $arithmetic $real) ¦ ($real / $real)
  ($int $arithmetic $float) ¦ (abs($float) ** $finite) ¦ ($float ** $small) ¦ (-$float) ¦ float($int) ¦ float($numeral)
  round($float, $small) ¦ float.fromhex($float.hex()) ¦ abs($complex) ¦ $complex.imag
  math.fsum([$real, $real, $real]) ¦ math.sqrt($real) ¦ math.log($real) ¦ math.fmod($real, $real)
  math.ldexp($float, $int) ¦ sum([$real, $real, $real])
  sum([$finite, $real, $real, $finite], $real) ¦ float.from_number($number) ¦ math.fma($real, $real, $real)
real: $int ¦ $float
complex: 1j ¦ (2-3j) ¦ 0j ¦ (-0.5+1e20j) ‖ complex($finite, $finite) ¦ ($complex + $real) ¦ ($complex * $complex)
  ($complex / $complex) ¦ ($complex ** $small) ¦ complex($numeral) ¦ $complex.conjugate()
  complex($float, $float) ¦ ($complex $field $real) ¦ ($real $field $complex) ¦ complex.from_number($number)
  complex($number, $number) ¦ sum([$number, $complex, $number])
field: + ¦ - ¦ * ¦ /
number: $int ¦ $float ¦ $complex
bool: True ¦ False ‖ ($real $comparison $real) ¦ ($any $comparison $any) ¦ ($str $comparison $str) ¦ (not $any)
  ($list $comparison $list) ¦ ($set $comparison $set) ¦ ($bytes $comparison $bytes) ¦ ($int < $real <= $int)
  ($any in $list) ¦ ($str in $str) ¦ ($int not in $range) ¦ ($key in $dict) ¦ ($any in $set) ¦ ($bytes in $bytes)
  $str.$predicate() ¦ $bytes.$predicate() ¦ $str.startswith($str, $bound) ¦ $str.endswith(($str, $str), $small, $bound)
  $str.isidentifier() ¦ $str.isprintable() ¦ $str.isnumeric() ¦ $set.isdisjoint($numbers) ¦ $set.issubset($numbers)
  $real.is_integer() ¦ any($iterable) ¦ all($iterable) ¦ isinstance($any, $class | $class) ¦ ($range == $range)
  ($dict.items() $comparison $dict.items())
class: int ¦ float ¦ str ¦ bytes ¦ bytearray ¦ list ¦ tuple ¦ dict ¦ bool ¦ complex
predicate: isalpha ¦ isalnum ¦ isdigit ¦ isspace ¦ islower ¦ isupper ¦ istitle ¦ isascii
case: lower ¦ upper ¦ title ¦ capitalize ¦ swapcase ¦ strip ¦ expandtabs
trim: strip ¦ lstrip ¦ rstrip ¦ removeprefix ¦ removesuffix
pad: center ¦ ljust ¦ rjust
split: split ¦ rsplit
codec: 'utf-8' ¦ 'ascii' ¦ 'latin-1' ¦ 'utf-16' ¦ 'utf-32-be' ¦ 'unicode_escape' ¦ 'utf-7' ¦ 'cp1252'
handler: 'strict' ¦ 'ignore' ¦ 'replace' ¦ 'backslashreplace' ¦ 'surrogateescape' ¦ 'surrogatepass'
align: ∅ ¦ ∅ ¦ < ¦ *^ ¦ 0= ¦ é>
sign: ∅ ¦ ∅ ¦ + ¦ - ¦ # ¦ +# ¦ 0
width: ∅ ¦ 1 ¦ 8 ¦ 13
grouping: ∅ ¦ ∅ ¦ ∅ ¦ , ¦ _
precision: ∅ ¦ ∅ ¦ .0 ¦ .3 ¦ .17
letter: d ¦ x ¦ X ¦ o ¦ e ¦ f ¦ g ¦ G ¦ s
style: $letter ¦ $letter ¦ ∅ ¦ ∅ ¦ b ¦ n ¦ %
fraction: $precision ¦ $precision ¦ .$grouping ¦ .7$grouping
spec: '$align$sign$width$grouping$fraction$style'
str: '' ¦ 'a' ¦ 'ab' ¦ 'abcab' ¦ ' a b  c ' ¦ 'Hello, World' ¦ 'é' ¦ 'ßǅİΣ aΣ' ¦ '€a' ¦ 'a😀b' ¦ '-12'
  'a\tb\r\nc\x1c\n' ¦ '\ud800' ¦ '\0\'"' ‖ ($str + $str) ¦ ($str * $small) ¦ $str[$slice] ¦ $str[$index] ¦ $str.$case()
  $str.casefold() ¦ $str.$trim($str) ¦ $str.$pad($small * 3, $str[:1]) ¦ $str.zfill($small)
  $str.replace($str, $str, $small) ¦ $str.replace($str, $str) ¦ $str.join($words)
  $str.translate({97: $str, 98: None, 233: $small}) ¦ repr($any) ¦ str($any) ¦ ascii($any) ¦ format($number, $spec)
  format($real, $spec) ¦ format($str, $spec) ¦ hex($int) ¦ bin($int)
  ('%$sign$width$precision$letter|%r' % ($real, $any)) ¦ '{1!r:>{2}}{0}'.format($any, $any, $small) ¦ chr($small * 99)
  $bytes.decode($codec, $handler) ¦ $bytes.hex(':', $small) ¦ $float.hex() ¦ json.dumps($any, indent=$small)
  (lambda x, y: f'{x=}{y!a:$width}{x}')($any, $any) ¦ re.sub($regex, r'<\g<0>>', $str) ¦ $str.expandtabs($small)
  $str.replace($str, $str, count=$small) ¦ ('%*.*$letter%c' % ($small, $small, $any, $any)) ¦ ('%(a)$letter%s' % $dict)
  f'{$any!r:{$spec}}{f'{$str}'}' ¦ repr(t'a{$any!s:{$spec}}{$any = }') ¦ repr(t'{$small}b' + t'c{$str}')
atom: a ¦ b ¦ . ¦ \w ¦ \s ¦ [^a] ¦ [a-é] ¦ (a) ¦ (b|) ‖ ($pieces) ¦ (?:$pieces|$pieces) ¦ (?i:$pieces) ¦ (?=$pieces)
repeat: ∅ ¦ ∅ ¦ * ¦ + ¦ ? ¦ *? ¦ +? ¦ {2} ¦ {,2}
pieces: $atom$repeat ¦ $atom$repeat$atom$repeat ¦ \b$atom ¦ ^$atom ¦ (?<!a)$atom$repeat
regex: r'$pieces' ¦ r'$pieces$pieces'
words: ['a', 'é', ''] ¦ $str ‖ $str.$split() ¦ $str.$split($str, $small) ¦ $str.$split(None, $small) ¦ sorted($str)
  $str.splitlines($bool) ¦ $str.partition($str) ¦ $str.rpartition($str)
bytes: b'' ¦ b'a' ¦ b'ab ab\n' ¦ b'\xff\0\x80' ¦ b'\xe2\x82\xac' ¦ bytearray(b'Ab\t1') ‖ ($bytes + $bytes)
  bytes($small) ¦ ($bytes * $small) ¦ $bytes[$slice] ¦ $bytes.$case() ¦ $bytes.$trim($bytes) ¦ $bytes.$pad($small)
  bytearray($numbers) ¦ $bytes.replace($bytes, $bytes, $small) ¦ $bytes.join($bytes.$split($bytes))
  $str.encode($codec, $handler) ¦ ($int).to_bytes($small, $order, signed=$bool) ¦ bytes(memoryview($bytes)[$slice])
  $bytes.translate(None, $bytes) ¦ (b'%$width$letter%a' % ($real, $any)) ¦ struct.pack('<hqd', $small, $int, $finite)
  bytes.fromhex($numeral) ¦ bytearray.fromhex($bytes) ¦ $bytes.replace($bytes, $bytes, count=$small)
numbers: () ¦ (3, 1, 2) ¦ (8, 0, 16, 8) ¦ ($small, $int) ‖ tuple($range) ¦ tuple($set) ¦ tuple($bytes)
  divmod($int, $int) ¦ ($numbers + $numbers) ¦ $numbers[$slice] ¦ $finite.as_integer_ratio()
  slice($bound, $bound, $bound).indices($int)
range: range($small) ¦ range($small, 20, 3) ¦ range(2**63 - 2, 2**63 + 2) ‖ range($small, $small, $int)
  $range[$slice]
tuple: () ¦ ($key,) ¦ $numbers ‖ ($any, $any) ¦ (*$iterable, $any) ¦ ($tuple * $small) ¦ divmod($real, $real)
list: [] ¦ [1, 2, 3] ¦ [$key, $key] ¦ [2, 1.0, 1, True, 0] ‖ [$any, $any, $any] ¦ list($iterable) ¦ ($list + $list)
  ($small * $list) ¦ $list[$slice] ¦ sorted($numbers, key=lambda x: x % 3, reverse=$bool) ¦ sorted([$any, $any])
  [(x, y) for x in $iterable if x for y in $range] ¦ re.findall($regex, $str) ¦ re.split($regex, $str)
  after($list, lambda x: x.$list_change) ¦ list(after(collections.deque($iterable, 4), lambda x: x.$deque_change))
  after($list, heapq.heapify) ¦ list(after(bytearray($bytes), lambda x: x.$bytes_change))
  [m.regs for m in re.finditer($regex, $str)] ¦ [*x for x in ($iterable, $iterable)]
  memoryview($bytes * 8).cast($format).tolist()
format: 'b' ¦ '?' ¦ '@H' ¦ 'e' ¦ 'f' ¦ 'q' ¦ 'Zf' ¦ 'Zd'
list_change: append($any) ¦ extend($iterable) ¦ extend(x) ¦ insert($index, $any) ¦ pop($index) ¦ remove($key)
  reverse() ¦ __setitem__(slice($bound, $bound, $bound), $iterable) ¦ __delitem__(slice($bound, $bound, $bound))
  __imul__($small) ¦ __setitem__(slice($bound, $bound), x) ¦ __setitem__($index, $any) ¦ sort(key=repr)
bytes_change: append($int) ¦ extend($numbers) ¦ insert($index, $small) ¦ pop($index) ¦ remove($small) ¦ reverse()
  __setitem__(slice($bound, $bound, $bound), $bytes) ¦ __delitem__(slice($bound, $bound, $bound)) ¦ __iadd__($bytes)
  resize($small) ¦ take_bytes($bound) ¦ extend(memoryview(x))
deque_change: rotate($small) ¦ extendleft($iterable) ¦ insert($small, $any) ¦ popleft() ¦ remove($key)
  __imul__($small)
set: set() ¦ {$small, $int} ¦ frozenset([9, 1, 17]) ¦ set(range(0, 99, 8)) ‖ set($numbers) ¦ ($set $bitwise $set)
  ($set - $set) ¦ $set.union($numbers, $set) ¦ $set.intersection($numbers) ¦ $set.symmetric_difference($numbers)
  {x * $finite for x in $range} ¦ after(set($set), lambda x: x.$set_change)
set_change: add($int) ¦ pop() ¦ remove($small) ¦ update($numbers) ¦ difference_update($set) ¦ __ixor__($set)
  __iand__($set)
key: $small ¦ 'a' ¦ 'b' ¦ 1.0 ¦ None ¦ (1, 'a') ‖ $int ¦ $str
dict: {} ¦ {'a': 1, 'b': 2} ¦ {$key: $key, $key: 0} ‖ {$key: $any, **$dict} ¦ ($dict | $dict) ¦ dict($dict, a=$any)
  dict.fromkeys($iterable, $key) ¦ dict(zip($iterable, $iterable)) ¦ after($dict, lambda x: x.$dict_change)
  {x: y for y, x in enumerate($iterable)} ¦ dict(collections.Counter($iterable))
  frozendict($dict) ¦ frozendict($dict, b=$key) ¦ frozendict.fromkeys($iterable) ¦ {**x for x in ($dict, $dict)}
dict_change: pop($key) ¦ popitem() ¦ setdefault($key, $any) ¦ update($dict) ¦ update([$tuple]) ¦ __delitem__($key)
sized: $str ¦ $bytes ¦ $list ¦ $tuple ¦ $dict ¦ $set ¦ $range ¦ $words
iterable: $sized ¦ $sized ¦ $sized ‖ reversed($list) ¦ reversed($range) ¦ reversed($dict.items()) ¦ $dict.values()
  enumerate($iterable, $int) ¦ zip($iterable, $iterable, strict=$bool) ¦ map($class, $iterable)
  filter(None, $iterable) ¦ itertools.chain($iterable, $iterable) ¦ itertools.islice($iterable, $small, $bound)
  itertools.accumulate($iterable) ¦ itertools.combinations($range, $small)
  itertools.zip_longest($iterable, $iterable) ¦ itertools.pairwise($iterable)
  map(max, $iterable, $iterable, strict=$bool) ¦ itertools.batched($iterable, $small, strict=$bool)
  (*x for x in ($sized, $sized)) ¦ ((k, list(g)) for k, g in itertools.groupby($iterable, bool))
any: $int ¦ $float ¦ $str ¦ $bytes ¦ $list ¦ $tuple ¦ $dict ¦ $set ¦ $range ¦ $bool ¦ None ‖ $complex ¦ $list[$index]
  $dict[$key] ¦ $dict.get($key) ¦ ($any or $any) ¦ ($any if $bool else $any) ¦ max($iterable, default=$key)
  $class($any) ¦ pickle.loads(pickle.dumps($any, $small)) ¦ copy.deepcopy($any) ¦ ($any + $any) ¦ ($any - $any)
operand: x ¦ y ¦ x ¦ y ¦ $int ¦ $finite
operator: $arithmetic ¦ $arithmetic ¦ $bitwise ¦ $comparison ¦ / ¦ >>
hot: $operand $operator $operand ¦ (x $operator y) $operator $operand ¦ 1 if x $comparison $operand else 0 ¦ -x
  x ** 2 ¦ x << $small ¦ x * y % $int ¦ $sized[x] ¦ x[y] ¦ x[$slice] ¦ x in y ¦ abs(x) ¦ min(x, y) ¦ len(x) ¦ $class(x)
  not x ¦ [*itertools.islice((z for z in range(x, y, $int)), 3)] ¦ next(z for z, _ in [x]) ¦ f'{x}{y!r}' ¦ divmod(x, y)
sample: $int, $int ¦ $int, $int ¦ $real, $real ¦ $float, $float ¦ $list, $small ¦ $str, $small ¦ $dict, $key
parameters: ∅ ¦ a ¦ a, b ¦ a, b=1 ¦ a, /, b ¦ a=0, /, b=1, c=2 ¦ a, *b ¦ a, *, b, c=3 ¦ a, /, **b ¦ a, b=1, *c, d, **e
  abc, *, abe=1
positional: ∅ ¦ 1, ¦ 1, 2, ¦ 1, 2, 3, 4, ¦ *$numbers, ¦ *$key, 1,
keywords: ∅ ¦ ∅ ¦ a=5 ¦ b=6 ¦ d=7, b=8 ¦ c=1, **$dict ¦ **$dict, **$dict ¦ **$key ¦ abd=9
call: warm(lambda x, y: $hot, ($sample), ($sample), ($sample))
  warm(lambda x, y: $hot, ($sample), ($sample), ($sample))
  (lambda $parameters: sorted(locals().items()))($positional $keywords)
  type('T', (), {'f': lambda $parameters: sorted(locals())})().f($positional $keywords)
wrong: None ¦ 2 ¦ (-1) ¦ 1.5 ¦ 'a' ¦ b'a' ¦ [1] ¦ (1, 2) ¦ {1: 2} ¦ {1} ¦ 1j ¦ ... ¦ range(2) ¦ bytearray(1) ¦ int
  frozendict(a=1) ¦ sentinel('S') ¦ NotImplemented
"""

GRAMMAR = Grammar(VALUES)
TYPES = "int float complex bool str str bytes list list tuple dict set words any".split()


def shown(expression: str) -> str:
    return f"print(repr({expression}))"


def well_typed(source: random.Random) -> str:
    template = source.choice(GRAMMAR.choices[source.choice((*TYPES, "call", "call", "call"))])
    return shown(GRAMMAR.expand(source, template, source.randrange(4)))


def ill_typed(source: random.Random) -> str:
    """One operand is of any type at all."""
    template = source.choice(GRAMMAR.choices[source.choice(TYPES)])
    operands = [
        match for match in SYMBOL.finditer(template) if match[1] in (*TYPES, "small", "index", "iterable", "real")
    ]
    if operands:
        operand = source.choice(operands)
        template = f"{template[: operand.start()]}($wrong){template[operand.end() :]}"
    return shown(GRAMMAR.expand(source, template, 0))
