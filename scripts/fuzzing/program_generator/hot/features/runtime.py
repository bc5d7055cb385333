"""What reaches round compiled code: namespaces, frames, finalizers and the collector."""

from program_generator.hot.features.feature import Feature

NAMESPACES = Feature(
    """
int: abs($int) ¦ min($int, $int) ¦ max($int, $int) ¦ len('four') ¦ ord('a') ¦ divmod($int, 7)[1] ¦ K ¦ K ¦ shared
test: isinstance($int, int)
inner: enumerate_values(3)
simple: globals()['H'] = $bounded
shadow: abs = lambda p: p + 1 ¦ min = lambda *p: 3 ¦ max = BUILT_INS['min'] ¦ len = lambda p: 2 ¦ ord = BUILT_INS['len']
  isinstance = lambda p, q: False ¦ divmod = lambda p, q: (q, p) ¦ range = lambda *p: list(BUILT_INS['range'](*p))
  enumerate = lambda *p: list(BUILT_INS['enumerate'](*p)) ¦ abs = None
change: globals().update($shadow) ¦ globals().update($shadow) ¦ builtins.$shadow ¦ builtins.$shadow ¦ unshadow()
  globals()[f'new{tally()}'] = 1 ¦ globals().update({f'many{n}': n for n in count_up(0, 200)}) ¦ globals().pop('K', 0)
  K = $odd ¦ K += 1 ¦ del K⏎K = $constant ¦ globals()['K'] = $constant ¦ exec('K = 12') ¦ builtins.shared = $odd
  shared = $constant ¦ globals().pop('shared', 0) ¦ builtins.K = 8⏎globals().pop('K', 0)
  setattr(sys.modules[__name__], 'K', $constant)
""",
    setup="""def unshadow():«vars(builtins).update(BUILT_INS)
for name in 'abs min max len ord isinstance divmod range enumerate shared'.split():«globals().pop(name, 0)»»
unshadow()⏎K = $constant⏎builtins.shared = 9⏎tally = count_up(0, 10**9).__next__
def enumerate_values(count):«return [index + value for index, value in enumerate(range(count))]»""",
)

FRAMES = Feature(
    """
seldom: turn % $period == 1 ¦ turn == $moment ¦ turn == $moment
int: peek($seldom, 1) ¦ through($int, $seldom) ¦ line_of_caller() ¦ poke($seldom, '$int_variable', $constant)
  poke($seldom, '$int_variable', $odd) ¦ failed($int, $seldom)
float: poke($seldom, '$float_variable', $odd_float)
simple: if $seldom:«trail.append(scalars(locals()))» ¦ peek($seldom, 1) ¦ poke($seldom, '$int_variable', $odd)
  if $seldom:«trail.append(eval('a'))» ¦ if $seldom:«held_frames[:] = [sys._getframe()]»
  v = scalars(held_frames[0].f_locals)[:2] if held_frames else 0
  if $seldom:«sys._getframe().f_locals['$int_variable'] = $constant»
change: peek(True, 2) ¦ trail.append(scalars(sys._getframe(1).f_locals)) ¦ follow(sys._getframe(1))
""",
    setup="""held_frames = []
def peek(is_due, depth):«if is_due:«frame = sys._getframe(depth)
trail.append((frame.f_code.co_name, frame.f_lineno, scalars(frame.f_locals)))»return 1»
def through(a, is_due):«b = a + 1⏎return peek(is_due, 1) + peek(is_due, 2) + b»
def line_of_caller():«return sys._getframe(1).f_lineno»
def poke(is_due, name, value):«if is_due:«sys._getframe(1).f_locals[name] = value»return 2»
def failed(a, is_due):«x = a * 0.5⏎try:«return a // (not is_due)»
except ZeroDivisionError as error:«frame = error.__traceback__.tb_frame
trail.append((scalars(frame.f_locals), frame.f_back.f_lineno, scalars(frame.f_back.f_locals)))⏎return 0»»
def follow(frame):«left = [20]
def listen(frame, event, argument):«trail.append((event, frame.f_lineno))⏎left[0] -= 1
if left[0] <= 0:«sys.settrace(None)»return listen»frame.f_trace = listen⏎sys.settrace(listen)»""",
)

FINALIZERS = Feature(
    """
now_and_then: turn == $moment ¦ turn % ($turns // 6) == 9
int: (Mortal(turn).number if $now_and_then else 0) ¦ borrow($now_and_then, turn) ¦ (reference() is None)
simple: if $now_and_then:«v = Mortal(turn)⏎$simple⏎v = None» ¦ if $now_and_then:«holder[0] = Mortal(turn)»
  if $now_and_then:«mortal = Mortal(turn)⏎$simple⏎del mortal» ¦ if $now_and_then:«Mortal(turn)»
change: holder[0] = None ¦ holder[0] = Mortal(1)⏎reference = weakref.ref(holder[0], lambda dead: trail.append('gone'))
  Changer() ¦ holder[0] = Changer()⏎holder[0] = None
""",
    setup="""class Mortal:«def __init__(self, number):«self.number = number»
def __del__(self):«trail.append(('dead', self.number))»def __repr__(self):«return 'Mortal'»»
class Changer:«def __del__(self):«global G⏎G = $constant»»
def borrow(is_due, number):«mortal = Mortal(number) if is_due else None⏎return number + 1»
holder = [None]⏎reference = lambda: None""",
)

# Young objects are stored in old ones, and lie in variables alone, while the collector runs.
COLLECTIONS = Feature(
    """
int: sweep(turn % ($turns // 12) == 5, $int) ¦ litter($int) ¦ old[turn & 7][0] ¦ (($int + 2**70) - litter(2**70))
float: old[turn & 7][1] ¦ (($float * 1e200 + litter(0)) * 1e-200)
simple: old[turn & 7] = [$bounded, $float * 1e-60] ¦ old[$int & 7][0] = 2**70 + turn ¦ v = ($int, [$float])⏎litter(0)
  sweep(turn % ($turns // 12) == 7, 0)
change: gc.collect() ¦ gc.collect(0) ¦ [[n] for n in range(30000)]
""",
    setup="""old = [[n, 0.5] for n in range(8)]
def sweep(is_due, a):«if is_due:«gc.collect(0)»return a»
def litter(a):«[a] * 100⏎return a»""",
    state="old",
)
