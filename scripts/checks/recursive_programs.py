"""Seeded recursive programs whose output depends on exactly how a runtime counts depth.

A program is a cycle of one to three ways to recurse. Each step may do some ordinary work, and may stand in a `try`. It
prints how far it got, how often each handler ran, and the message of the error that ended it.
"""

import random
import textwrap

# How step N calls the next, as (definitions, expression). NEXT is the next step, and $ is N.
WAYS = {
    "call": ("", "NEXT(n + 1)"),
    "keyword": ("", "NEXT(n=n + 1)"),
    "star": ("", "NEXT(*(n + 1,))"),
    "double_star": ("", "NEXT(**{'n': n + 1})"),
    "lambda": ("", "(lambda: NEXT(n + 1))()"),
    "method": ("class C$:\n    def go(self, n): return NEXT(n)\no$ = C$()", "o$.go(n + 1)"),
    "class_method": ("class C$:\n    @classmethod\n    def go(cls, n): return NEXT(n)", "C$.go(n + 1)"),
    "super": (
        "class B$:\n    def go(self, n): return NEXT(n)\n"
        "class C$(B$):\n    def go(self, n): return super().go(n)\no$ = C$()",
        "o$.go(n + 1)",
    ),
    "decorator": ("def wrap$(*args, **options): return NEXT(*args, **options)", "wrap$(n + 1)"),
    "init": ("class C$:\n    def __init__(self, n): NEXT(n)", "C$(n + 1)"),
    "call_method": ("class C$:\n    def __call__(self, n): return NEXT(n)\no$ = C$()", "o$(n + 1)"),
    "operator": ("class C$:\n    def __add__(self, n): return NEXT(n + 1)\no$ = C$()", "o$ + n"),
    "get_item": ("class C$:\n    def __getitem__(self, n): return NEXT(n)\no$ = C$()", "o$[n + 1]"),
    "equality": ("class C$:\n    def __eq__(self, n): return NEXT(n + 1)\no$ = C$()", "o$ == n"),
    "contains": ("class C$:\n    def __contains__(self, n): return NEXT(n + 1)\no$ = C$()", "n in o$"),
    "property": ("class C$:\n    @property\n    def far(self): return NEXT(reached)\no$ = C$()", "o$.far"),
    "getattr": ("class C$:\n    def __getattr__(self, name): return NEXT(reached)\no$ = C$()", "o$.far"),
    "len": ("class C$:\n    def __len__(self):\n        NEXT(reached)\n        return 0\no$ = C$()", "len(o$)"),
    "repr": ("class C$:\n    def __repr__(self):\n        NEXT(reached)\n        return ''\no$ = C$()", "repr(o$)"),
    "str": ("class C$:\n    def __str__(self):\n        NEXT(reached)\n        return ''\no$ = C$()", "str(o$)"),
    "with": (
        "class C$:\n    def __enter__(self): NEXT(reached)\n    def __exit__(self, *error): pass\no$ = C$()\n"
        "def inside$():\n    with o$: pass",
        "inside$()",
    ),
    "lru_cache": ("@functools.lru_cache(maxsize=None)\ndef cached$(n): return NEXT(n)", "cached$(reached)"),
    "partial": ("def plain$(k, n): return NEXT(n)\npart$ = functools.partial(plain$, 0)", "part$(n + 1)"),
    "map": ("", "list(map(NEXT, (n + 1,)))"),
    "sort_key": ("", "sorted([n + 1], key=NEXT)"),
    "max_key": ("", "max([n + 1], key=NEXT)"),
    "list_comprehension": ("", "[NEXT(k) for k in (n + 1,)]"),
    "dict_comprehension": ("", "{k: NEXT(k) for k in (n + 1,)}"),
    "generator_expression": ("", "any(NEXT(k) for k in (n + 1,))"),
    "next": ("def items$(n): yield NEXT(n)", "next(items$(n + 1))"),
    "for": ("def items$(n): yield NEXT(n)\ndef loop$(n):\n    for item in items$(n): pass", "loop$(n + 1)"),
    "yield_from": ("def inner$(n): yield NEXT(n)\ndef outer$(n): yield from inner$(n)", "list(outer$(n + 1))"),
}

WORK = [
    "x = n * 2 + row[0]",
    "x = n < 0",
    "if n < 0: return",
    "if n == -1 or word == 'no': return",
    "if n * 0.5 < -1.0: return",
    "if n < -1.5: return",
    "if word < 'a': return",
    "if (n, 1) < (-1, 0): return",
    "x = row == [3, 1, 7]",
    "x = nest == [[5], [6]]",
    "x = 2 in row",
    "x = 'k' in table",
    "x = (row[0], 1) in pairs",
    "x = pairs[row[0], 1]",
    "x = len(row)",
    "x = isinstance(n, int)",
    "x = isinstance(n, (str, int))",
    "x = type(n)",
    "x = abs(n)",
    "x = int(n)",
    "x = float(n)",
    "x = bool(n)",
    "x = str(n)",
    "x = str(word)",
    "x = str(row)",
    "x = repr(n)",
    "x = repr(nest)",
    "x = repr(table)",
    "x = f'{n}'",
    "x = f'{n:4d} {word!r}'",
    "x = '%d %s' % (n, word)",
    "x = '{}'.format(n)",
    "x = word.upper()",
    "x = word.split()",
    "x = word.startswith('h')",
    "x = '-'.join(word)",
    "x = table.get('k')",
    "x = table.items()",
    "seen.append(n)",
    "x = row.index(2)",
    "x = sorted(row)",
    "x = max(n, 3)",
    "x = min(row)",
    "x = sum(row)",
    "x = divmod(n, 3)",
    "x = list(row)",
    "x = set(row)",
    "x = hash(word)",
    "x = math.sqrt(4.0)",
    "x = getattr(row, 'nothing', None)",
    "for k in range(2): pass",
    "for k in enumerate(row): pass",
    "for k in zip(row, row): pass",
    "x = [k for k in row]",
    "x = sum(k for k in row)",
    "x = Plain()",
    "x = KeyError('k')",
    "print(end='')",
    "print('', end='', flush=True)",
    "sys.stdout.write('')",
    "push(3)",
    "count_down(4)",
    "assert n is not None",
]

FAULTS = ["raise LookupError", "raise LookupError('no')", "raise READY", "1 // 0", "table['none']", "row.nothing"]

PRELUDE = """\
import functools, math, sys
reached = handled = 0
retries = {retries}
row, nest, word, table, pairs, seen = [3, 1, 2], [[5], [7]], 'hey', {{'k': 1}}, {{(3, 1): 0}}, []
READY = LookupError()
class Plain: pass
def push(frames):
    if frames - 1: push(frames - 1)
def count_down(left):
    if left != 0: count_down(left - 1)
def under(frames):
    return under(frames - 1) if frames else step0(0)
"""

ENDING = """\
sys.setrecursionlimit({limit})
for attempt in range({attempts}):
    reached = 0
    try:
        under({start})
        print('returned', reached, handled, flush=True)
    except {caught} as error:
        print(error, reached, handled, flush=True)
"""


def indented(*lines: str) -> str:
    return textwrap.indent("\n".join(lines), "    ")


def guard(chance: random.Random, work: str, recursion: str) -> str:
    """The work and the recursion, in one of the shapes that programs give a `try`."""
    count = "handled += 1"
    cleanup = chance.choice([chance.choice(WORK), f"push({chance.randint(1, 60)})", "count_down(49)", "pass"])
    clause = chance.choice(["except RecursionError:", "except Exception:", "except:"])
    retry = ["if retries:", indented("retries -= 1", recursion)]
    shapes = [
        [work, "try:", indented(recursion), clause, indented(count, cleanup)],
        [work, "try:", indented(recursion), clause, indented(count, cleanup, "raise")],
        [work, "try:", indented(recursion), clause, indented(count, *retry)],
        [work, "try:", indented(recursion), "finally:", indented(cleanup, count)],
        [work, "try:", indented(recursion), "except KeyError:", indented(count)],
        ["try:", indented(work), clause, indented(count), recursion],
        ["try:", indented(chance.choice(FAULTS)), "except Exception:", indented(count, work, recursion)],
        ["try:", indented(chance.choice(FAULTS)), "except Exception:", indented(count), work, recursion],
    ]
    return "\n".join(chance.choice(shapes))


def generate(seed: int) -> str:
    chance = random.Random(seed)
    is_deep = chance.random() < 0.06
    limit = 10**6 if is_deep else chance.choice([1000, 1000, chance.randint(30, 250), chance.randint(250, 3000)])
    bottom = chance.choice([300, 1500, 60000]) if is_deep else None
    parts = [PRELUDE.format(retries=chance.randint(1, 80))]
    steps = chance.choice([1, 1, 2, 3])
    for step in range(steps):
        way = "call" if chance.random() < 0.2 else chance.choice(list(WAYS))
        definitions, recursion = (
            text.replace("NEXT", f"step{(step + 1) % steps}").replace("$", str(step)) for text in WAYS[way]
        )
        work = "\n".join(chance.sample(WORK, chance.randint(0, 2))) or "pass"
        body = guard(chance, work, recursion) if not is_deep and chance.random() < 0.5 else f"{work}\n{recursion}"
        base = [f"if reached > {bottom}: return"] if bottom else []
        header = ["global reached, handled, retries", "reached += 1", *base]
        parts += [f"# {way}", definitions, f"def step{step}(n):", indented(*header, body)]
    caught = "RecursionError" if chance.random() < 0.9 else "KeyError"
    parts.append(ENDING.format(limit=limit, attempts=chance.choice([1, 2]), start=chance.randint(0, 12), caught=caught))
    return "\n".join(part for part in parts if part)
