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
