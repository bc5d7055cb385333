"""The values and the statements. In a case, `huge` is the huge value."""

from collections.abc import Iterator


def entries_of(table: str) -> list[str]:
    return table.strip().replace("\n", " ¦ ").replace("⏎", "\n").split(" ¦ ")


IMPORTS = """
import array, ast, bz2, collections, contextvars, copy, csv, datetime, decimal, fractions, functools, hashlib, io
import itertools, json, operator, pickle, pyexpat, random, re, struct, threading, types, weakref, zlib
import codecs, compression.zstd, lzma, sqlite3, xml.etree.ElementTree
"""

HUGE = {
    "letters": "'ab' * 10_000_000",
    "digits": "'7' * 20_000_000",
    "spaces": "' ' * 20_000_000 + '1'",
    "lines": "'a, b\\n' * 2_000_000",
    "wide": "'é€😀a' * 2_000_000",
    "accents": "'a' + '\\u0301\\u0316' * 2_000_000",
    "escapes": "'\\\\%{\"' * 4_000_000",
    "bytes": "b'Vx' * 10_000_000",
    "noise": "random.Random(1).randbytes(20_000_000)",
    "bytearray": "bytearray(b'7') * 20_000_000",
    "view": "memoryview(bytearray(20_000_000))[::2]",
    "array": "array.array('d', [1.5]) * 3_000_000",
    "ints": "[number * 7919 % 1_000_003 for number in range(2_000_000)]",
    "words": "[f'w{number}' for number in range(700_000)]",
    "pairs": "[(number, 1.5) for number in range(700_000)]",
    "classes": "(KeyError,) * 2_000_000",
    "dict": "{f'w{number}': number for number in range(500_000)}",
    "ordered": "collections.OrderedDict.fromkeys(range(500_000))",
    "set": "set(range(1_000_000))",
    "deque": "collections.deque(range(2_000_000))",
    "count": "20_000_000",
    "integer": "(1 << 100_000_000) - 12345",
    "range": "range(20_000_000)",
    "long_range": "range(3, 1 << 100_000_000, 1 << 50_000_000)",
    "decimal": "decimal.Decimal('7' * 2_000_000)",
    "fraction": "fractions.Fraction(1 << 10_000_000, 3)",
    "bytes_io": "io.BytesIO(b'x' * 20_000_000)",
    "string_io": "io.StringIO('é\\n' * 5_000_000)",
    "text_io": "io.TextIOWrapper(io.BytesIO(b'x' * 20_000_000))",
    "match": "re.match('(a*)', 'a' * 20_000_000)",
    "struct": "struct.Struct('bh' * 500_000)",
    "exception": "OSError(*range(2_000_000))",
}

# Receivers for the methods of native classes.
SAMPLES = entries_of(r"""
'a' ¦ '%s{}' ¦ b'a' ¦ bytearray(b'a') ¦ memoryview(bytearray(8)) ¦ 7 ¦ 1.5 ¦ 1j ¦ True ¦ [1] ¦ (1,) ¦ {1: 2} ¦ {1}
frozenset({1}) ¦ range(9) ¦ slice(1) ¦ {1: 2}.keys() ¦ {1: 2}.items() ¦ {1: 2}.values() ¦ object()
type('T', (), {}) ¦ type('T', (), {})() ¦ (lambda *a, **k: 0) ¦ (lambda: 0).__code__ ¦ (x for x in [1]) ¦ iter([1])
iter('a') ¦ iter(range(9)) ¦ list[int] ¦ int | str ¦ property() ¦ types.ModuleType('m') ¦ types.SimpleNamespace()
types.MappingProxyType({}) ¦ Exception() ¦ OSError() ¦ ExceptionGroup('a', [KeyError()]) ¦ array.array('b', [1])
array.array('u', 'a') ¦ collections.deque([1]) ¦ collections.OrderedDict(a=1) ¦ collections.defaultdict(int)
functools.partial(int) ¦ functools.lru_cache(2)(id) ¦ operator.itemgetter(0) ¦ itertools.chain()
itertools.cycle([1]) ¦ itertools.product([1]) ¦ re.compile('a') ¦ re.compile(b'a') ¦ re.compile(r'(\w)\s*$')
re.match('(a)', 'a') ¦ struct.Struct('2s') ¦ io.BytesIO(b'a') ¦ io.StringIO('a')
io.TextIOWrapper(io.BytesIO(), 'utf-16') ¦ io.BufferedRandom(io.BytesIO()) ¦ io.FileIO('/tmp/f', 'w+')
io.BufferedReader(io.BytesIO()) ¦ io.BufferedWriter(io.BytesIO()) ¦ io.IncrementalNewlineDecoder(None, True)
pickle.Pickler(io.BytesIO()) ¦ pickle.Unpickler(io.BytesIO()) ¦ csv.writer(io.StringIO())
json.decoder.JSONDecoder().scan_once ¦ zlib.compressobj() ¦ zlib.decompressobj() ¦ bz2.BZ2Compressor()
bz2.BZ2Decompressor() ¦ hashlib.md5() ¦ hashlib.sha3_512() ¦ hashlib.shake_128() ¦ hashlib.blake2s()
random.Random(1) ¦ decimal.Decimal('1.5') ¦ decimal.Context() ¦ datetime.date.min ¦ datetime.datetime.min
datetime.time() ¦ datetime.timedelta(1) ¦ datetime.timezone.utc ¦ pyexpat.ParserCreate() ¦ contextvars.Context()
contextvars.ContextVar('v') ¦ weakref.ref(int) ¦ threading.Lock() ¦ threading.RLock()
xml.etree.ElementTree.XMLParser() ¦ xml.etree.ElementTree.Element('a') ¦ frozendict(a=1) ¦ t'{1}'
lzma.LZMACompressor() ¦ lzma.LZMADecompressor() ¦ compression.zstd.ZstdCompressor()
compression.zstd.ZstdDecompressor() ¦ sqlite3.connect(':memory:') ¦ sqlite3.connect(':memory:').cursor()
codecs.lookup('gb18030').encode.__self__ ¦ codecs.getincrementalencoder('iso2022_jp')()
codecs.getincrementaldecoder('shift_jis')() ¦ codecs.getreader('big5')(io.BytesIO())
codecs.getwriter('euc_kr')(io.BytesIO())
""")

SPREAD = {"classes": "*", "dict": "**"}
SMALL = ("3", "'a'", "b'a'", "[1]", "abs")

# What the interpreter does without a call, and library functions that have a shortcut.
STATEMENTS = entries_of(r"""
result = [*huge] ¦ result = {*huge} ¦ result = {**huge} ¦ first, *result = huge ¦ first, second = huge
(lambda *a: 0)(*huge) ¦ (lambda: 0)(*huge) ¦ (lambda **a: 0)(**huge) ¦ (lambda a=0: 0)(**huge)
result = f'{huge}{huge!r}{huge!a}' ¦ f'{1:{huge}}' ¦ result = huge[::-1] ¦ result = huge[1:] ¦ huge[-1] ¦ huge[huge]
[1][huge] ¦ {}[huge] ¦ 0 in huge ¦ huge in [1] ¦ huge in range(9) ¦ raise KeyError(huge) ¦ raise huge
assert False, huge ¦ class Derived(*huge): pass ¦ type('T', (), huge) ¦ type('T', (), {'__slots__': huge})
getattr(1, huge) ¦ for result in huge: break ¦ result = huge + huge ¦ result = huge * 2
try: 1 / 0⏎except huge: pass ¦ try: 1 / 0⏎except* huge: pass
match huge:⏎ case [_, *result]: pass⏎ case {'a': 1, **result}: pass ¦ copy.copy(huge) ¦ copy.deepcopy(huge)
json.dumps(huge) ¦ json.loads(huge) ¦ random.shuffle(huge) ¦ re.escape(huge) ¦ re.sub('(a)', huge, 'a')
re.compile(b'a').sub(huge, 1) ¦ collections.Counter(huge) ¦ fractions.Fraction(huge, 7) ¦ huge + 1
list(csv.reader([huge])) ¦ list(csv.reader(huge)) ¦ huge.encode('utf-7') ¦ huge.encode('utf-16')
huge.encode('ascii', 'namereplace') ¦ huge.decode('utf-8', 'replace') ¦ huge.decode('unicode_escape')
unicodedata.normalize('NFKC', huge) ¦ int(huge, 16) ¦ pyexpat.ParserCreate().Parse(f'<a b="{huge}"/>')
pyexpat.ParserCreate().Parse(f'<a>{huge}</a>') ¦ pickle.loads(pickle.dumps(huge))
""")


def calls_with_huge(callee: str, value: str) -> Iterator[str]:
    """The huge value in each of the first three places. Most of these calls are invalid."""
    yield from (f"{callee}(huge)", f"{callee}(huge, huge)")
    if value in SPREAD:
        yield f"{callee}({SPREAD[value]}huge)"
    for small in SMALL:
        yield from (f"{callee}(huge, {small})", f"{callee}({small}, huge)")
    for small in SMALL[:2]:
        yield from (f"{callee}(huge, {small}, {small})", f"{callee}({small}, {small}, huge)")


def calls_on_huge(method: str, value: str) -> Iterator[str]:
    yield f"huge.{method}()"
    yield from calls_with_huge(f"huge.{method}", value)
    for small in SMALL:
        yield from (f"huge.{method}({small})", f"huge.{method}({small}, {small})", f"huge.{method}(3, {small})")
