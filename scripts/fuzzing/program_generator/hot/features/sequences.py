"""Lists, tuples, buffers, queues and strings."""

from program_generator.hot.features.feature import Feature

LISTS = Feature(
    """
list: items ¦ items ¦ row ¦ row ¦ other
place: turn & 15 ¦ $int % 16 ¦ $int & 7 ¦ 0 ¦ 3 ¦ -1 ¦ -1 - turn % 16 ¦ turn % 32 - 16
int: $list[$place] ¦ $list[$place] ¦ $list[$place] ¦ len($list) ¦ items[turn % len(items)] ¦ grid[turn & 3][$int & 3]
  fixed[$int % 5] ¦ sum($list[2:5]) ¦ feed[turn * 64 // $turns]
float: reals[$int & 7] ¦ reals[-1]
test: ($int in fixed) ¦ ($int in $list[:4]) ¦ (not $list) ¦ flags[turn & 15] ¦ ($list is other)
simple: $list[$place] = $bounded ¦ $list[$place] = $bounded ¦ $list[$place] += $int & 255 ¦ flags[$int & 15] = $test
  items[turn & 7], row[3] = row[3], items[turn & 7] ¦ reals[turn & 7] = $bounded_float ¦ reals[1] += $float % 2
  grid[$int & 3][turn & 3] = $bounded ¦ $list.append($bounded) ¦ row.append($bounded)⏎v = items.pop()
  items.insert(0, $bounded)⏎del items[-1] ¦ $list[1:3] = $bounded, $bounded ¦ $int_variable, v = $list[:2]
  v, *rest = $list[:3]⏎trail.append(rest) ¦ v = [$int, $float]⏎trail.append(v[turn & 1])
inner: $list[:3] ¦ fixed ¦ grid[turn & 3] ¦ reversed(grid[1])
risky: $list[turn % 40 - 20] ¦ $list[$int] ¦ fixed[turn % 7] ¦ $list[v] ¦ reals[turn * 8 // $moment]
change: $list[$small % 16] = $odd ¦ reals[$small % 8] = $odd ¦ $list.extend([5] * 300) ¦ del $list[16:] ¦ del $list[9:]
  $list.clear() ¦ other = items ¦ items = items[:40] ¦ items = tuple(items[:40]) ¦ $list.reverse() ¦ grid[1] = grid[2]
  grid[0] = items[:5] ¦ items[:] = [0.5] * 16 ¦ items = Doubling(items[:40]) ¦ row = dict(enumerate(row[:16]))
  $list.pop(0)
  flags[3] = $odd ¦ fixed = [1, 2.0, 3, 4, True]
""",
    setup="""class Doubling(list):«def __getitem__(self, index):«return list.__getitem__(self, index) * 2»»
items = [n * n for n in range(16)]⏎other = [$constant] * 20⏎reals = [n / 4 for n in range(8)]⏎flags = [False] * 16
grid = [[n, 1, 2, 3] for n in range(4)]⏎fixed = (3, 1, 4, 1, $constant)
feed = list(range(66))⏎feed[40] = $odd⏎feed[55] = $edge""",
    aliases="row = items",
    state="items other reals flags grid",
)

BUFFERS = Feature(
    """
buffer: octets ¦ numbers ¦ cells
code: 'b' ¦ 'B' ¦ 'h' ¦ 'H' ¦ 'i' ¦ 'I' ¦ 'l' ¦ 'L' ¦ 'q' ¦ 'Q'
offset: turn & 15 ¦ $int % 16 ¦ -1 ¦ 2 ¦ turn % 32 - 16
int: $buffer[$offset] ¦ $buffer[$offset] ¦ len($buffer) ¦ b'0123456789abcdef'[$offset] ¦ longs[turn & 3]
float: doubles[$int & 3]
simple: $buffer[$offset] = $int & 127 ¦ $buffer[$offset] ^= 1 ¦ $buffer.append($int & 127)
  longs[turn & 3] = $int % 2**63
  doubles[turn & 3] = $float ¦ octets[2:14:3] = bytes(4) ¦ $buffer[$offset] = $test
  try:«$buffer[$offset] = $int»except (OverflowError, ValueError):«$simple»
  try:«$buffer[1] += turn & 7»except (OverflowError, ValueError):«$buffer[1] = 0»
inner: $buffer[:3] ¦ longs ¦ bytes(octets[:3]) ¦ b'abc'
risky: $buffer[turn % 40 - 20] ¦ $buffer[$int] ¦ $buffer.append($int % 300 - 20)
change: $buffer.extend([1] * 5000) ¦ del $buffer[16:] ¦ del $buffer[:7] ¦ del $buffer[:] ¦ octets = bytes(octets)
  numbers = array.array($code, range(16)) ¦ numbers = array.array('d', range(16)) ¦ numbers, octets = octets, numbers
  doubles = array.array('f', [0.1] * 4) ¦ longs = array.array('Q', [2**64 - 1] * 4) ¦ longs[1] = -2**63
  memoryview(octets)[2] = 99 ¦ doubles[2] = $odd_float
""",
    setup="""octets = bytearray(range(16))⏎numbers = array.array($code, range(16))
longs = array.array('q', [1, 2, 3, 4])
doubles = array.array('d', [0.5] * 4)""",
    aliases="cells = octets if turn & 1 else numbers",
    state="octets numbers longs doubles",
)

QUEUES = Feature(
    """
int: queue[0] ¦ queue[-1] ¦ queue[turn & 3] ¦ len(queue) ¦ heap[0] ¦ bisect.bisect_left(ordered, $int % 120)
  bisect.bisect(ordered, $float) ¦ heapq.heappushpop(heap, $bounded) ¦ pairs[0][1]
  bisect.bisect_right(ordered, $int % 120, turn & 3, 9) ¦ bisect.bisect_left(ordered, $int % 60, key=lambda n: n // 2)
test: (not queue) ¦ (not heap) ¦ ($int % 9 in window)
simple: queue.append($bounded)⏎$int_variable = queue.popleft() ¦ line.appendleft($bounded)⏎v = queue.pop()
  queue.append($bounded) ¦ line.rotate($int % 3) ¦ heapq.heappush(heap, $bounded) ¦ queue[1] = $bounded
  push(heap, $bounded)⏎$int_variable = heapq.heappop(heap) ¦ v = heapq.heapreplace(heap, $bounded)
  push(pairs, ($int % 50, turn))⏎v, $int_variable = heapq.heappop(pairs)
  bisect.insort(ordered, $int % 120)⏎del ordered[turn & 7]
  line.extend(($bounded, turn))⏎v = queue.popleft(), queue.pop() ¦ window.append($bounded)⏎v = window[0]
  window.appendleft(($int, turn)[0]) ¦ v = [$int, $int, 3, turn]⏎heapq.heapify(v) ¦ v = heapq.nsmallest(2, heap[:5])
  pending = collections.deque([turn & 7])⏎while pending:«k = pending.popleft()⏎pending.extend([k // 2] * (k > 0))»
  pending = [(turn % 5, 'b'), ($float, 'a')]⏎push(pending, (2, 'c'))⏎while pending:«v = heapq.heappop(pending)»
  push(ranked, Ranked($int % 50))⏎v = heapq.heappop(ranked).rank
inner: list(window) ¦ window.copy()
risky: queue[turn % 12] ¦ bisect.bisect(ordered, v) ¦ heapq.heappop([1][:turn & 3]) ¦ window.pop() ¦ window.index(turn)
  bisect.bisect(ordered, 9, turn % 9 - 1) ¦ heapq.heappushpop([(1, 2)], (1, v))
change: queue.clear() ¦ queue.extend(range(200)) ¦ queue = collections.deque(queue, 5) ¦ queue[2] = $odd ¦ heap.clear()
  heap[0] = $odd ¦ heap.extend([0.5, 2**70]) ¦ ordered[4] = $odd ¦ ordered = [n / 2 for n in range(30)]
  push = list.append ¦ pairs.append((0.5, 1)) ¦ Ranked.__lt__ = lambda self, other: self.rank > other.rank
""",
    setup="""queue = collections.deque(range(6))⏎heap = list(range(9))⏎ordered = list(range(0, 120, 7))
pairs = [(1, 2), (3, 4)]⏎push = heapq.heappush⏎window = collections.deque([1], 3)
class Ranked:«def __init__(self, rank):«self.rank = rank»def __lt__(self, other):«return self.rank < other.rank»»
ranked = [Ranked(n) for n in range(5)]""",
    aliases="line = queue",
    state="queue heap ordered pairs window",
)

TEXTS = Feature(
    """
letter: text[turn % 8] ¦ text[$int & 7] ¦ text[-1] ¦ chr(97 + $int % 26) ¦ 'e'
int: ord($letter) ¦ len(text) ¦ text.find($letter) ¦ int(str($int)[-1]) ¦ len(f'{$int_variable}:{turn:3}')
test: ($letter $order $letter) ¦ ($letter in 'aeiou') ¦ $letter.isdigit() ¦ text.startswith($letter)
  (str(turn) == str(turn)[::-1])
simple: v = $letter + $letter ¦ v = text[turn & 3:$int % 9] ¦ trail.append($letter * (turn & 3)) ¦ v = '%s' % ($float,)
  for letter in text[:4]:«$int_variable += ord(letter)»
inner: map(int, str(turn)) ¦ map(ord, text[:3])
risky: text[turn % 30 - 15] ¦ int($letter) ¦ len(text + v)
change: text = 'àéîõü123ÿ' ¦ text = 'a€b€c€d€e' ¦ text = 'ab😀cd😀efg' ¦ text = 'abc' ¦ text = list(text) ¦ text += 'z'
""",
    setup="text = 'fathom 12345'",
    state="text",
)

# New sequences from old ones, and searches and comparisons of whole ones.
SLICES = Feature(
    """
bound: ∅ ¦ ∅ ¦ 1 ¦ 3 ¦ -2 ¦ turn % 9 ¦ $int % 21 - 10 ¦ limit ¦ $edge
stride: ∅ ¦ ∅ ¦ ∅ ¦ :-1 ¦ :2 ¦ :-3 ¦ :turn % 3 + 1
slice: series[$bound:$bound$stride] ¦ series[$bound:$bound] ¦ series[:]
made: $slice ¦ $slice ¦ [$int] * (turn % 5 - 1) ¦ $int % 4 * [0, $float] ¦ [$int, turn] + list($slice) ¦ $slice + $slice
  [*$slice, $int] ¦ [a, b, 1, 2, turn, 4, G] ¦ [a, b, 1, 2, turn, 4, G, H] ¦ list(record) ¦ [0] * (limit or 2)
member: $int % 4 ¦ turn & 1 ¦ 1 ¦ $int ¦ (turn & 3) * 1.0 ¦ $test
tuple: ($member, $member) ¦ ($member, $member) ¦ ($member, $member, $member) ¦ ($member,) ¦ record ¦ record[:2] ¦ ()
haystack: series ¦ series ¦ record ¦ $tuple ¦ [$member, $member] ¦ (1, 2, 5) ¦ ($made) ¦ range($int % 9)
  range(-4, turn % 50, 3) ¦ range(turn % 50, -9, -2)
int: len($made) ¦ sum($slice) ¦ series.count($member) ¦ len(set($made)) ¦ len(tuple($made)) ¦ max($tuple, default=1)
  sum(map(int, $tuple)) ¦ (a, b, 2, 3, 4, 5, 6, turn, 8, 9, G, H, 12, 13)[turn % 14] ¦ len($tuple + $tuple)
test: (($member) in $haystack) ¦ (($member) not in $haystack) ¦ ($tuple $order $tuple) ¦ ($tuple == $tuple)
  ($tuple < $tuple) ¦ ($slice $order $slice) ¦ ($tuple in [(0, 1), (1, 1), record]) ¦ (v in (None, 1, 'text'))
  (($member, $tuple) $order ($member, $tuple)) ¦ (turn << 50 in range(-2**64, 2**64, 3))
simple: trail.append($made) ¦ v = $made⏎series[turn & 3] = $int & 7 ¦ v = list($made)⏎v += $tuple ¦ v = tuple($made)
  v = [[turn]] * 2⏎v[0].append($int) ¦ series[:] = series[1:] + series[:1] ¦ series[2:4] = series[3:1:-1]
  v, k, $int_variable = [$int, $float, $bounded] ¦ v = min($tuple, $tuple) ¦ trail.append(($member) in $haystack)
  trail.append($tuple $order $tuple)
risky: series.index($member) ¦ series[::turn % 3] ¦ series[:v] ¦ (1, v) < (1, $int) ¦ len(series + v) ¦ v in range(5)
change: series[$small % 4] = $odd ¦ series.extend(range(40)) ¦ del series[4:] ¦ series = tuple(series) ¦ limit = None
  limit = True ¦ limit = -3 ¦ limit = 1.0 ¦ record = (1, $odd) ¦ record = [0, 1] ¦ series[1] = Agreeable()
""",
    setup="""class Agreeable(int):«def __eq__(self, other):«trail.append('asked')⏎return True»__hash__ = int.__hash__»
series, record, limit = [3, 1, 4, 1, 5, 9, 2, 6], (1, 0, 2), 4""",
    state="series",
)

FORMATTING = Feature(
    """
number: $int_variable ¦ turn ¦ turn - $moment ¦ G ¦ 2**62 - $moment + turn
piece: {$number} ¦ {$number} ¦ {$number:5} ¦ {$number:03d} ¦ {$number:x} ¦ {$number:,} ¦ {$number:>{turn % 7}} ¦ {v}
  {v!r} ¦ {$float_variable} ¦ {$float_variable:.2f} ¦ {word} ¦ {word!a:>9} ¦ {turn=} ¦ {turn > 9} ¦ - ¦ é
string: word ¦ word ¦ 'ab' ¦ '' ¦ str($int) ¦ str($number) ¦ f'$piece' ¦ f'$piece$piece' ¦ f'$piece $piece$piece'
  word[turn % 5:] ¦ (word + str(turn & 7)) ¦ ('ab' * (turn % 40)) ¦ str($float) ¦ ('%d:%s' % (turn, word))
numeral: str($int) ¦ str($number) ¦ digits ¦ digits[turn & 1:] ¦ f' {$number} ' ¦ f'{$number:_}' ¦ ('-' + digits)
  (digits * (turn % 9 + 1))
int: int($numeral) ¦ int($numeral) ¦ len($string + $string) ¦ int(digits, 16) ¦ sum(map(int, digits))
  $string.count('1') ¦ len($string.split('1'))
float: float($numeral)
test: ($string == $string) ¦ ($string $order $string) ¦ ($string in $string) ¦ ('1' not in $string) ¦ (not $string)
simple: trail.append($string) ¦ trail.append($string + $string + $string) ¦ trail.append(int($numeral))
  built = ''⏎for k in range(turn & 3):«built += $string⏎trail.append(built)»v = built[:40]
  built = $string⏎earlier = built⏎built += $string⏎built = $string + built⏎trail.append((earlier, built))
  trail.append('-'.join([$string, $string])) ¦ trail.append(list(map(str, ($int, $float))))
risky: int($string) ¦ len(word + v) ¦ f'{v:d}' ¦ int(digits, turn % 40) ¦ v in word ¦ float($string)
change: word = 'naïve' ¦ word = '€uro1' ¦ word = '😀' ¦ word = '' ¦ word = 'ab' * 200 ¦ word = Loud('ab') ¦ word = b'ab'
  digits = '٤٢' ¦ digits = '007' ¦ digits = '1_0' ¦ digits = '4611686018427387904' ¦ digits = '1x' ¦ digits = Loud('12')
""",
    setup="""class Loud(str):«def __add__(self, other):«return 'added'»def __radd__(self, other):«return 'joined'»
def __format__(self, form):«return 'formatted'»def __int__(self):«return 5»»
word, digits = 'abab1', '2718'""",
)
