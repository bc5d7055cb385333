"""Programs that try to break native code: by changing what it is working on, and by calling it with anything."""

import builtins
import importlib
import random
from functools import cache

from program_generator.grammar import Grammar, lay_out

MODULES = """_abc _ast _bisect _blake2 _codecs _collections _contextvars _csv _functools _heapq _io _json _md5 _operator
    _pickle _random _sha3 _sre _string _struct _warnings _weakref array binascii builtins cmath gc itertools math
    unicodedata zlib sys types _asyncio _datetime _decimal base64 copy fractions pyexpat _typing""".split()
# These only wait, or end the run.
DULL = {"input", "exit", "quit", "help", "license", "credits", "copyright", "breakpoint", "breakpointhook"}

GRAMMAR = Grammar(r"""
many: [E() for _ in range($size)] ¦ [E(), 1, 'a', E()] ¦ [[E()], (E(), E())] ¦ list(range($size)) ¦ [str(E), 'b' * 99]
size: 1 ¦ 3 ¦ 9 ¦ 40
victim: $many ¦ $many ¦ dict.fromkeys($keys, E()) ¦ {k: [k] for k in $keys} ¦ set($keys) ¦ bytearray(b'ab ' * $size)
  bytearray(b'ab ' * $size) ¦ collections.deque($many) ¦ collections.OrderedDict.fromkeys($keys)
  io.BytesIO(b'a\nb' * $size) ¦ collections.defaultdict(E(), dict.fromkeys($keys)) ¦ array.array('q', range($size))
  io.StringIO('a\né' * $size) ¦ memoryview(bytearray(16)) ¦ E() ¦ vars(Plain($keys)) ¦ Plain($keys)
  frozendict.fromkeys($keys, E())
keys: [E() for _ in range($size)] ¦ [S(i) for i in range($size)] ¦ range($size) ¦ 'abc'
harm: v.clear() ¦ v.clear() ¦ wreck(v) ¦ wreck(v) ¦ wreck(v); wreck(w) ¦ grow(v) ¦ wreck(v); grow(v) ¦ v.pop()
  v.__init__() ¦ again() ¦ again(); wreck(v) ¦ v.__init__($argument) ¦ wreck(E) ¦ wreck(w) ¦ v.__setstate__($argument)
  next(v) ¦ v.take_bytes() ¦ v.resize(999)
argument: E() ¦ E() ¦ E() ¦ v ¦ v ¦ w ¦ $many ¦ 0 ¦ 1 ¦ S('a') ¦ slice(E(), E()) ¦ slice(None, None, E()) ¦ iter(v)
  B() ¦ [B(), v, B()] ¦ b'a' ¦ (E(), E()) ¦ {E(): E()} ¦ {S('a'): E()} ¦ map(E(), v)
operator: + ¦ * ¦ - ¦ | ¦ & ¦ ^ ¦ %
consumer: list ¦ tuple ¦ set ¦ dict ¦ sorted ¦ sum ¦ min ¦ repr ¦ bytes ¦ bytearray ¦ ''.join ¦ b''.join ¦ copy.copy
  hash ¦ pickle.dumps ¦ dict.fromkeys ¦ collections.deque ¦ collections.Counter ¦ heapq.heapify ¦ heapq.heappop
  math.fsum ¦ dir ¦ math.prod ¦ collections.OrderedDict ¦ frozenset ¦ io.StringIO().writelines
  csv.writer(E()).writerow ¦ str.maketrans ¦ copy.deepcopy ¦ load('random').shuffle ¦ load('decimal').Decimal
  load('base64').b85encode ¦ xml_parser().Parse ¦ frozendict ¦ memoryview
use: $consumer(v) ¦ $consumer(v) ¦ $consumer(v.items()) ¦ v == w ¦ v < w ¦ $argument in v ¦ v[$argument]
  del v[$argument] ¦ v[$argument] = $argument ¦ v[$argument] = $argument ¦ v $operator $argument
  t = v; t $operator= $argument ¦ v.sort(key=E()) ¦ max(v, key=E()) ¦ [E()(x) for x in v]
  [E()(x) for x in reversed(v)] ¦ E()(*v, **w) ¦ {**v, **w} ¦ a, *b = v ¦ print(*v)
  json.dumps(v, default=E(), sort_keys=True, skipkeys=True) ¦ json.dumps(v, default=E()) ¦ heapq.heappush(v, E())
  bisect.insort(v, E(), key=E()) ¦ re.sub(b'a', E(), v) ¦ [E()(m[0]) for m in re.finditer(b'a', v)]
  v.items() ^ w.items() ¦ struct.pack_into('qq', v, E(), E(), E()) ¦ [E()(x) for x in struct.iter_unpack('b', v)]
  '{a}{b}'.format_map(v) ¦ '%(a)s%(b)r' % v ¦ v % (E(), E()) ¦ 'abc'.translate(v) ¦ type('T', (), v)
  exec('a; b = a; del b', v) ¦ math.dist(v, w) ¦ functools.reduce(E(), v) ¦ list(itertools.groupby(v, E()))
  list(map(functools.lru_cache(2)(E()), v)) ¦ v.keys() & w ¦ pickle.Pickler(E()).dump(v) ¦ array.array('d', v)
  array.array('q').fromlist(v) ¦ v.a ¦ setattr(v, S('a'), 1)
  match v:«case [1, *_] | [_, 1, 1] | {'a': 1, 'b': 1} | Plain(a=1):«pass»» ¦ v.decode('ascii', 'evil') ¦ int(v, E())
value: $plain ¦ $plain ¦ $plain ¦ $edge ¦ $edge ¦ $argument ¦ $object ¦ $object ¦ ($plain, $value)
  ($edge, $object, $plain)
plain: 0 ¦ 1 ¦ 2 ¦ -1 ¦ 100 ¦ None ¦ 'a' ¦ '' ¦ b'abcdefgh' ¦ [1, 2, 3] ¦ (1, 2) ¦ () ¦ {} ¦ {'a': 1} ¦ 1.5 ¦ 'utf-8'
  'q' ¦ len
edge: 2**31 - 1 ¦ 2**32 ¦ 2**62 ¦ 2**63 - 1 ¦ -2**63 ¦ 2**64 ¦ -10**40 ¦ 1e308 ¦ math.nan ¦ -math.inf ¦ '\ud800😀\0'
  b'' ¦ 1j ¦ slice(-2**63, 2**63, 2**63 - 1) ¦ slice(None, None, -2**63) ¦ range(2**63)
  range(-2**63, 2**63 - 1, 2**62) ¦ [[]] * 3 ¦ 'a' * 10**5 ¦ b'1' * 10**5 ¦ [0] * 10**4 ¦ 7**30000 ¦ 10**6 ¦ 0x110000
  '%s{}' ¦ {(): ()} ¦ type('T', (int,), {})(3) ¦ itertools.repeat(1) ¦ memoryview(b'abcdefgh')[::-2]
  memoryview(bytearray(8)).cast('h', (2, 2)) ¦ loop() ¦ int ¦ E ¦ object ¦ B() ¦ B()
object: $victim ¦ $victim ¦ 'aé€' ¦ b'ab' ¦ 10**30 ¦ 2.5 ¦ iter($victim) ¦ reversed($victim) ¦ iter('aé')
  iter(range(2**64)) ¦ (x for x in v) ¦ coroutine() ¦ stream() ¦ stream().asend(None) ¦ stream().athrow(KeyError)
  (lambda a=1, *b, c=2: v) ¦ loop.__code__ ¦ sys._getframe() ¦ caught() ¦ caught().__traceback__ ¦ Plain
  Plain('a').__init__ ¦ super(E, E()) ¦ [].append ¦ property(E(), E()) ¦ classmethod(E()) ¦ list[int] ¦ int | str
  vars(Plain) ¦ {1: 2}.items() ¦ re.compile('(a)|(?P<b>b)') ¦ re.match('(a)|(?P<b>b)', 'a')
  re.compile('a').scanner('aa') ¦ struct.Struct('2q') ¦ weakref.ref(E) ¦ weakref.proxy(v)
  functools.partial(E(), 1, a=2) ¦ functools.lru_cache(2)(E())
  io.TextIOWrapper(io.BytesIO(b'a\r\n\xc3\xa9'), 'utf-8') ¦ io.BufferedRandom(io.BytesIO(b'abc'), 2)
  io.BufferedReader(Raw()) ¦ io.BufferedWriter(Raw(), 2) ¦ io.TextIOWrapper(Raw()) ¦ pickle.Pickler(E())
  pickle.Unpickler(E()) ¦ zlib.compressobj() ¦ zlib.decompressobj() ¦ csv.reader(v) ¦ range(9) ¦ slice(1)
  itertools.product(v, v) ¦ itertools.permutations(v, 2) ¦ itertools.combinations(v, 2) ¦ itertools.cycle(v)
  itertools.tee(v)[0] ¦ itertools.chain(v, w) ¦ itertools.groupby(v) ¦ itertools.islice(v, 5)
  itertools.zip_longest(v, w) ¦ zip(v, w) ¦ enumerate(v) ¦ UnicodeDecodeError('a', b'b', 0, 1, 'c')
  UnicodeEncodeError('a', 'b', 0, 1, 'c') ¦ SyntaxError('a', ('b', 1, 2, 'c')) ¦ OSError(2, 'a', 'b')
  ExceptionGroup('a', [caught()]) ¦ ast.parse('f(a, b=[1])[2:] < 3').body[0].value ¦ Plain.__dict__['__dict__']
  $library ¦ $library ¦ $library ¦ $library ¦ $library ¦ $library ¦ $library ¦ $library ¦ $library ¦ $library
library: load('decimal').Decimal('-1.50') ¦ load('decimal').Decimal('7' * 50 + 'e999999999999999900')
  load('decimal').Context(prec=50, traps=[]) ¦ load('decimal').Context().flags ¦ load('decimal').localcontext()
  load('decimal').Context(10**18 - 1, Emin=1 - 10**18, Emax=10**18 - 1) ¦ load('fractions').Fraction(2**70, 3)
  load('_asyncio').Future(loop=Loop()) ¦ iter(load('_asyncio').Future(loop=Loop())) ¦ load('random').Random(1)
  load('_asyncio').Task(coroutine(), loop=Loop()) ¦ load('_asyncio')._all_tasks ¦ xml_parser() ¦ DOCUMENT
  xml_parser().ExternalEntityParserCreate(None) ¦ load('xml.etree.ElementTree').XMLParser() ¦ copy.deepcopy
  load('xml.etree.ElementTree').XML('<a b="c">d<e/></a>') ¦ load('enum').Enum('A', 'b c').b
  load('typing').TypeVar('T', bound=E) ¦ load('typing').TypeAliasType('A', E()) ¦ t'a{v!r:b}' ¦ sentinel('S')
  sys._getframe().f_locals ¦ memoryview(B()) ¦ map(E(), v, w, strict=True) ¦ itertools.batched(v, 2)
  $code ¦ $code ¦ database() ¦ database().execute('select * from t') ¦ database().blobopen('t', 'a', 1)
  load('lzma').LZMADecompressor() ¦ load('_zstd').ZstdDecompressor() ¦ codecs.getincrementaldecoder('iso2022_jp')()
code: compile('def f(): return lambda: v', 'a', 'exec') ¦ compile('[lambda: 1]', 'a', 'eval') ¦ loop.__code__.replace()
pool: #, $plain, $plain, $edge, $value, $value, E(), v
step: call(pick(v, #), $pool) ¦ call(pick(v, #), $pool) ¦ call(pick(v, #), $pool) ¦ examine(call(pick(v, #), $pool))
  examine(call(pick(v, #), $pool)) ¦ w = call(pick(v, #), $pool) ¦ call(pick(type(v), #), $pool) ¦ examine(v) ¦ $use
  setattr(v, name_in(v, #), $value) ¦ delattr(v, name_in(v, #)) ¦ v.__setstate__($value) ¦ call(v.__init__, $pool)
  w = pick(v, #) ¦ restore(v, #, $value) ¦ v.__class__ = type(w) ¦ type(v).__bases__ = (type(w),)
  die_beside(v) ¦ examine(v, (lambda x: x.co_consts, lambda x: exec(x, {})))
""")


def attempts(source: random.Random, setting: str, actions: list[str]) -> str:
    text = f"{setting}⏎def harm():«$harm»⏎"
    text += "".join(f"def again():«global v, w⏎{action}»⏎provoke(again, harm, #)⏎" for action in actions)
    pieces = GRAMMAR.expand(source, text + "examine(v)", 0).split("#")
    return lay_out("".join(piece + str(source.randrange(1000)) for piece in pieces[:-1]) + pieces[-1])


def mutation(source: random.Random) -> str:
    """Every special method of E, of the buffer B and of the string S does harm to v."""
    method = "call(pick(v, #), #, E(), $argument, $argument, $argument)"
    setting = GRAMMAR.expand(source, "$victim", 0)
    return attempts(source, f"v = {setting}⏎w = {setting}", [source.choice(("$use", method)) for _ in range(4)])


@cache
def native_callables() -> list[tuple[str, bool]]:
    """The expression for each, and whether it is a class."""
    return [
        (f"__import__('{module}').{name}", isinstance(value, type))
        for module in MODULES
        for name, value in sorted(vars(importlib.import_module(module)).items())
        if callable(value) and name not in DULL and not name.startswith("__")
        if module != "_ast" or hasattr(builtins, name.lower())
    ]


def natives(source: random.Random) -> str:
    """Any native function or method, with any arguments, on objects that may never have been initialized."""
    callee, is_class = source.choice(native_callables())
    setting = "v = $many⏎w = $victim"
    if source.random() < 0.5:
        return attempts(source, setting, ["v = $object", *["$step"] * 8])
    if not is_class:
        return attempts(source, setting, [f"examine(call({callee}, $pool))"] * 10)
    blank = source.choice(("v = T.__new__(T)", "T = type('T', (T,), {}); v = T.__new__(T)", "v = object.__new__(T)"))
    return attempts(
        source, f"{setting}⏎T = {callee}", [blank, *["v = call(T, $pool)"] * source.randrange(2), *["$step"] * 8]
    )
