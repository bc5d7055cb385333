"""Hot loops in which whatever an inline cache may remember is changed by a back door, and then collected."""

import random

from program_generator.grammar import Grammar, lay_out

GRAMMAR = Grammar("""
name: 'f' ¦ 'p' ¦ 's' ¦ 'k' ¦ 'x' ¦ '__init__' ¦ '__add__' ¦ '__getitem__' ¦ '__next__' ¦ '__call__' ¦ 'g' ¦ 'len'
class: A ¦ B ¦ M
owner: a ¦ $class ¦ $class ¦ m ¦ g
fresh: [1] ¦ 2.5 ¦ None ¦ (lambda *a: [2]) ¦ (lambda: 0) ¦ (lambda a, b=1: (yield)) ¦ len ¦ list.append ¦ D() ¦ A
  property(lambda s: [3]) ¦ classmethod(len) ¦ vars(Slotted)['z'] ¦ type(iter([])).__next__ ¦ dict.__getitem__
function: g ¦ A.f ¦ A.__init__ ¦ A.__add__ ¦ A.__getitem__ ¦ A.p.fget ¦ A.k.__func__ ¦ A.s ¦ loop
names: globals() ¦ vars(a) ¦ vars(m) ¦ __builtins__ ¦ (vars($class) | Thief()) ¦ (Thief() | vars($class))
  (vars($class) == Thief()) ¦ vars(Plain)['__dict__'].__get__($owner) ¦ object.__getstate__($owner) ¦ body
  gc.get_referents($owner)[0] ¦ super(M, A).__dict__ ¦ object.__getattribute__($owner, '__dict__')
  g.__kwdefaults__ ¦ sys._getframe(1).f_locals ¦ (vars($class).items().mapping == Thief())
change: $names.clear() ¦ $names.pop($name) ¦ $names[$name] = $fresh ¦ $names.update(dict.fromkeys(range(99)))
  $names.popitem() ¦ $names.__init__({S($name): $fresh}) ¦ setattr($owner, $name, $fresh) ¦ delattr($owner, $name)
  object.__setattr__($owner, $name, $fresh) ¦ object.__delattr__($owner, $name) ¦ setattr($owner, S($name), $fresh)
  vars(A)[$name].__init__($fresh) ¦ A.p.__init__($fresh) ¦ $function.__code__ = $function.__code__
  $function.__code__ = (lambda *a, b: (yield)).__code__ ¦ $function.__defaults__ = None ¦ $function.__defaults__ = ()
  $function.__defaults__ = ([1], [2], [3]) ¦ B.__bases__ = (Plain,) ¦ a.__class__ = Plain ¦ $owner.__dict__ = {}
  del $owner.__dict__ ¦ a.__dict__ = globals() ¦ a.__dict__ = vars(m) ¦ del B.f.__closure__[0].cell_contents
  B.f.__closure__[0].cell_contents = $fresh ¦ D.__set__ = $fresh ¦ del D.__get__
  m.__class__ = type('N', (type(m),), {}) ¦ vars(A)['d'].__class__ = Plain ¦ $class.__getattribute__ = $fresh
  $class.__new__ = $fresh ¦ m.__init__('n') ¦ vars(Plain)['__dict__'].__set__($owner, {})
  A.__class__ = type('N', (M,), {'f': property(len)})
use: a.f() ¦ a.f ¦ a.p ¦ a.s() ¦ a.k() ¦ a.x ¦ a.x = [0] ¦ a.d ¦ A.f(a) ¦ B.k() ¦ B.x ¦ B() ¦ A() ¦ a + 1 ¦ a[0] ¦ a()
  g(1) ¦ g(1, c=2) ¦ m.g(1) ¦ m.x ¦ len('') ¦ for _ in a:«break» ¦ a.p = 1 ¦ x.copy() ¦ isinstance(a, A)
attempt: try:«$use»except error:«pass»
harm: try:«$change»except error:«pass»
""")

PROGRAM = """
__builtins__ = dict(vars(sys.modules['builtins']))
class Thief:«__eq__ = __or__ = __ror__ = lambda self, other: other»
class Slotted:«__slots__ = ('y', 'z')»
class D:«__get__ = lambda *a: [0]»
class M(Plain, type):«__init__ = type.__init__»
class A(metaclass=M):«def __init__(self, b=[0]):«self.x = [1]»def f(self, b=[0]):«return b»
p, s, k, x, d = property(lambda s: [1]), staticmethod(lambda: [1]), classmethod(lambda c: [1]), [1], D()
__add__, __getitem__, __call__, __next__ = (lambda s, o: 1), (lambda s, o: 2), (lambda s: 3), (lambda s: 4)
__iter__, body = (lambda s: s), locals()»
class B(A):«def f(self):«return super().f()»»
def g(a, b=[0], *, c=[1]):«return b, c»
m, a, x, body = type(sys)('m'), B(), [1], A.body
m.g, m.x = g, [1]
def harm(error):«$harm⏎$harm⏎$harm⏎$harm»
def loop(a=a, harm=harm, error=Exception, collect=gc.collect):«for turn in range(30):«
$attempt⏎$attempt⏎$attempt⏎$attempt⏎$attempt⏎$attempt⏎$attempt⏎$attempt⏎$attempt⏎$attempt
if turn == 20:«harm(error)⏎collect()»»»
loop()
""".replace("\n", "⏎")


def program(source: random.Random) -> str:
    return lay_out(GRAMMAR.expand(source, PROGRAM, 0))
