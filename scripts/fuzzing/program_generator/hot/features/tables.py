"""Dicts and sets."""

from program_generator.hot.features.feature import Feature

TABLES = Feature(
    """
dict: table ¦ table ¦ mapping
key: $int & 15 ¦ turn % 16 ¦ 3
any_key: $key ¦ $int % 200 ¦ ($int & 3, turn & 3) ¦ 'abc'[turn % 3] ¦ (turn & 7) * 1.0 ¦ $test ¦ $int % 3 - 2 ¦ $edge
int: $dict[$key] ¦ $dict[$key] ¦ $dict.get($any_key, $int) ¦ len($dict) ¦ len(seen) ¦ counts[$any_key] ¦ named['one']
  $dict.setdefault($any_key, 4)
test: (($any_key) in $dict) ¦ (($any_key) in seen) ¦ (($any_key) not in seen) ¦ ($int in {1, 2, 3})
simple: $dict[$any_key] = $bounded ¦ $dict[$key] += 1 ¦ counts[$any_key] += 1 ¦ seen.add($any_key)
  seen.discard($any_key) ¦ v = $dict.pop($int % 200 + 16, None) ¦ table[-5] = $bounded⏎del table[-5]
  named['one'] = $bounded ¦ v = {'p': $int, 'q': $float}⏎trail.append(v['p'])
  for key, v in named.items():«trail.append(key)⏎$simple»
inner: named.values()
risky: $dict[turn % 20] ¦ $dict[v] ¦ seen.remove(turn & 15) ¦ $dict.pop(turn % 40 + 16) ¦ $dict[[turn]]
change: $dict[$small % 16] = $odd ¦ $dict.update(dict.fromkeys(range(500), 2)) ¦ $dict.clear() ¦ $dict.pop(3, 0)
  table = dict(table) ¦ table = collections.defaultdict(int, table) ¦ table = Missing() ¦ seen.clear()
  seen.update(range(300)) ¦ seen = frozenset(seen) ¦ named[f'key{len(named) % 4}'] = 1 ¦ $dict[Like(3)] = 77
  counts.default_factory = float ¦ $dict.pop(5, 0)⏎$dict[Like(5)] = 8 ¦ counts = collections.Counter(counts)
""",
    setup="""class Missing(dict):«def __missing__(self, key):«return 11»»
class Like:«def __init__(self, key):«self.key = key»def __hash__(self):«return self.key»
def __eq__(self, key):«return key == self.key»def __repr__(self):«return 'Like'»»
table = {n: n * 3 for n in range(16)}⏎seen = {1, 2}⏎counts = collections.defaultdict(int)
named = {'one': 1, 'two': 2}""",
    aliases="mapping = table",
    state="table seen counts named",
)

# A program's tables start with keys of one kind, and the same places then meet others.
KEYS = Feature(
    """
int_key: turn % 24 - 12 ¦ -1 - (turn & 1) ¦ -1 ¦ -2 ¦ $int % 64 ¦ (turn & 15) << 10 ¦ turn % 7 << 40 ¦ turn % 1500
  (turn & 3) * (2**61 - 1) ¦ 2**61 - 3 + turn % 6 ¦ 1 - turn % 4 - 2**61 ¦ 2**62 - 2 + turn % 4 ¦ turn * 40 // $turns
equal_key: float(turn % 9 - 3) ¦ turn & 1 == 0 ¦ -0.0 ¦ Whole(turn & 7) ¦ 2.0**61 ¦ turn % 6 / 2
str_key: 'k1' ¦ 'k' + str(turn & 7) ¦ f'k{turn % 5}' ¦ 'k1é€'[:turn % 5] ¦ chr(97 + turn % 3)
key_part: turn & 3 ¦ turn % 3 - 2 ¦ $int % 3 ¦ 1 ¦ $pooled ¦ $int_key ¦ $equal_key ¦ $str_key
tuple_key: ($key_part, $key_part) ¦ (turn & 3, turn % 3 - 2) ¦ ($key_part, $key_part, $key_part) ¦ (turn & 1, 1, -1)
  (turn & 1, $key_part, turn % 3, $key_part) ¦ ((turn & 1, 1), $key_part)
pooled: pool[turn % len(pool)]
probe: $int_key ¦ $int_key ¦ $int_key ¦ $pooled ¦ $pooled ¦ $pooled ¦ $equal_key ¦ $str_key ¦ $tuple_key ¦ $tuple_key
pool: list(range(-4, 9)) ¦ [n << 12 for n in range(20)] ¦ [-1, -2, 2**61 - 2, -2**61, 0, 2**61 - 1] ¦ ['k1', 'k2', '']
  [(n & 3, n % 3 - 2) for n in range(9)] ¦ [(0, 1, -1), (0, 1, -2), (1, 1, -1)] ¦ [0, 1, 2, 2**62, 2**64, -2**62]
  [1, 1.0, True, 0, -0.0, False, 2] ¦ [1, 'k1', (1, 1), None, 2.5, b'k1'] ¦ [(1, -1), (1.0, -2), (True, -1.0)]
index: index ¦ index ¦ entries ¦ sums ¦ votes
int: $index.get($probe, -1) ¦ $index.get($probe, $int) ¦ $index.setdefault($probe, turn) ¦ sums[$probe] ¦ votes[$probe]
  fetch($index, $probe) ¦ len($index) ¦ len(members) ¦ $index.pop($probe, 0) ¦ len({$probe, $probe, $probe})
test: (($probe) in $index) ¦ (($probe) not in $index) ¦ (($probe) in members) ¦ (($probe) in frozen) ¦ (not members)
  is_new($probe) ¦ ($index.get($probe) is None)
simple: $index[$probe] = $bounded ¦ sums[$probe] += $int & 255 ¦ votes[$probe] += 1 ¦ members.add($probe)
  members.discard($probe) ¦ key = $probe⏎index[key] = entries.get(key, 0) + 1 ¦ trail.append(fetch($index, $probe))
  key = $probe⏎if key in index:«index[key] += 1⏎$simple»else:«index[key] = $bounded»
  key = $probe⏎if key in index:«del entries[key]»else:«entries[key] = turn»trail.append(key in index)
  key = $probe⏎if key in members:«members.remove(key)»else:«members.add(key)»trail.append(key in members)
  key = $probe⏎v = index.get(key)⏎$index[$probe] = turn⏎$index.pop($probe, 0)⏎trail.append((v, index.get(key)))
  try:«$index[$probe] += 1»except KeyError as failure:«v = failure.args» ¦ v = {$probe: 1, $probe: $int}
  groups[$probe].append(turn)⏎if turn % 64 == 0:«trail.append(dict(groups))⏎groups.clear()»
  if turn % $period == 0:«$upheaval»$index[$probe] = turn ¦ v = {key: turn for key in pool[:4]}.get($probe)
risky: $index[$probe] ¦ members.remove($probe) ¦ $index.pop($probe) ¦ $index.get((1, v)) ¦ (turn, [1]) in members
upheaval: $index.clear() ¦ members.clear() ¦ $index and $index.popitem() ¦ members.difference_update(pool[::2])
  [$index.pop(key, 0) for key in pool[::2]] ¦ index.update(dict.fromkeys(pool, 3))
change: pool = $pool ¦ pool = $pool ¦ pool += $pool ¦ $upheaval ¦ $upheaval ¦ $index[$odd] = 5 ¦ members.add($odd)
  index.update(dict.fromkeys(range(-300, 300), 1)) ¦ members.update(range(0, 2**20, 2**11)) ¦ index = dict(votes)
  index = collections.OrderedDict(index) ¦ index = {float(n): n for n in range(-3, 9)} ¦ frozen = frozenset($pool)
  sums.default_factory = Census ¦ sums.default_factory = None ¦ sums.default_factory = bool
  trail.append(votes.most_common(3)) ¦ votes.update(pool) ¦ index = vars(Whole(1))
""",
    setup="""class Census:«def __new__(kind):«return len(sums)»»
def fetch(table, key):«return table[key] if key in table else -1»
def is_new(key):«if key in members:«return False»members.add(key)⏎return True»
pool = $pool⏎index, members, frozen = dict.fromkeys(pool, 1), set(pool[1:]), frozenset(pool[::2])
sums, groups, votes = collections.defaultdict(int), collections.defaultdict(list), collections.Counter()""",
    aliases="entries = index",
    state="index members sums groups votes",
)

VIEWS = Feature(
    """
walk: key, v in ledger.items() ¦ key, v in ledger.items() ¦ key in ledger ¦ key in ledger.keys() ¦ key in list(ledger)
  key, v in zip(ledger, ledger.values()) ¦ key in reversed(ledger) ¦ k, (key, v) in enumerate(ledger.items())
  key, v in entry_view
resizing: ledger[turn % 9 + 20] = 1 ¦ del ledger[key] ¦ ledger.clear() ¦ ledger.update(dict.fromkeys(range(14), 2))
  ledger[key] = ledger.pop(key)
at_times: turn % $period == 3 ¦ turn == $moment ¦ turn > $moment and key == 2
int: sum(ledger.values()) ¦ sum(n * m for n, m in ledger.items()) ¦ max(ledger, key=ledger.get, default=0)
  len([n for n in ledger if n & 1]) ¦ next(iter(ledger), 0) ¦ sum(n for n in residues)
test: ($int % 9 in ledger.keys()) ¦ ($int % 9 in ledger.values()) ¦ ((turn & 3, 1) in ledger.items()) ¦ (not ledger)
inner: tuple(ledger.values()) ¦ sorted(residues)
simple: for $walk:«ledger[key] = $bounded⏎trail.append((key, v))» ¦ for $walk:«trail.append(key)⏎if $test:«break»»
  for v in ledger.values():«ledger[next(reversed(ledger))] = $bounded⏎trail.append(v)»
  for entry in ledger.items():«trail.append(entry)» ¦ v = {m: n for n, m in ledger.items()}
  try:«for $walk:«trail.append(key)⏎if $at_times:«$resizing»»»except RuntimeError as failure:«v = str(failure)⏎refill()»
  try:«for key in residues:«v = key⏎if $at_times:«residues.add(turn % 9)»»»except RuntimeError:«trail.append(v)»
  v = ledger.pop(turn % 6, 0)⏎ledger[turn % 6] = turn⏎for $walk:«trail.append(key)»
change: ledger[2] = $odd ¦ ledger.clear() ¦ ledger.update(dict.fromkeys(range(12), 1)) ¦ ledger.pop(0, 0) ¦ refill()
  ledger = collections.OrderedDict(ledger) ¦ ledger = collections.Counter(ledger) ¦ residues.clear() ¦ ledger[2.5] = 1
  entry_view = [(1, 2), [3, 4]]
""",
    setup="""def refill():«ledger.clear()⏎ledger.update({n: n * n for n in range(4)})»
ledger, residues = {}, {1, 2, 8}⏎entry_view = ledger.items()⏎refill()""",
    state="ledger residues",
)
