"""The parts of the library that are native in Fathom: decimal, futures and tasks, XML, and the shortcuts."""

import random

from program_generator.grammar import Grammar, lay_out

DECIMAL = Grammar("""
digits: 0 ¦ 1 ¦ 1 ¦ 2 ¦ 5 ¦ 7 ¦ 10 ¦ 25 ¦ 101 ¦ 999 ¦ 9999999999999999999 ¦ 18446744073709551616 ‖ $digits$digits
exponent: ∅ ¦ ∅ ¦ ∅ ¦ .5 ¦ .00 ¦ e1 ¦ e-1 ¦ e-7 ¦ e9 ¦ e38 ¦ e-39 ¦ .5e-98 ¦ e99
sign: ∅ ¦ ∅ ¦ -
number: D('$sign$digits$exponent') ¦ D('$sign$digits$exponent') ¦ D('$sign$digits$exponent') ¦ D($sign$digits.0)
  D('$sign$digits$exponent') ¦ D('$sign$digits') ¦ D('$sign$digits') ¦ D('$sign$digits$exponent') ¦ D('$sign$special')
special: inf ¦ nan ¦ nan12 ¦ snan ¦ 0e5 ¦ 0e-200
operand: $number ¦ $number ¦ $number ¦ $sign$small ¦ 10**40
small: 0 ¦ 1 ¦ 2 ¦ 3 ¦ 17
operator: + ¦ - ¦ * ¦ / ¦ // ¦ % ¦ < ¦ ==
unary: abs ¦ plus ¦ minus ¦ sqrt ¦ normalize ¦ next_plus ¦ next_minus ¦ logb ¦ to_integral_exact ¦ to_integral_value
  to_eng_string ¦ number_class ¦ logical_invert ¦ is_subnormal
binary: quantize ¦ quantize ¦ remainder_near ¦ compare_total ¦ max ¦ min_mag ¦ next_toward ¦ scaleb ¦ shift ¦ rotate
  divmod ¦ logical_xor ¦ same_quantum ¦ compare_signal
convert: int ¦ float ¦ round ¦ math.floor ¦ math.ceil ¦ D.as_tuple ¦ D.as_integer_ratio ¦ D.adjusted ¦ bool
layout: f ¦ .2f ¦ ,.0f ¦ e ¦ .3e ¦ +010.1f ¦ .4g ¦ g ¦ .1% ¦ *^12 ¦ z.1f ¦ 012,.2f ¦ .3 ¦ .0E
value: $number $operator $operand ¦ $operand $operator $number ¦ c.$unary($operand) ¦ c.$binary($operand, $operand)
  c.$binary($operand, $operand) ¦ $convert($number) ¦ format($number, '$layout') ¦ round($number, $sign$small)
  ('power', c.power($number, $sign$small)) ¦ c.create_decimal($number)
  c.fma($operand, $operand, $operand) ¦ hash(D('$sign$digits$exponent'))
precision: 1 ¦ 3 ¦ 9 ¦ 19 ¦ 28 ¦ 28 ¦ 36 ¦ 37 ¦ 38 ¦ 39 ¦ 80
rounding: UP ¦ DOWN ¦ CEILING ¦ FLOOR ¦ HALF_UP ¦ HALF_DOWN ¦ HALF_EVEN ¦ HALF_EVEN ¦ 05UP
limit: 999999 ¦ 999999 ¦ 99 ¦ 9
clamp: 0 ¦ 0 ¦ 1
attempt: try:«print(repr($value), flags())»except Exception as e:«note(e)»c.clear_flags()
""")

DECIMAL_PROGRAM = """
from decimal import *
D, signals = Decimal, (Clamped, InvalidOperation, DivisionByZero, Inexact, Overflow, Rounded, Subnormal, Underflow)
def flags():«return [signal.__name__ for signal in signals if c.flags[signal]]»
setcontext(c := Context($precision, ROUND_$rounding, -$limit, $limit, clamp=$clamp, traps=[]))
$attempt⏎$attempt⏎$attempt⏎$attempt⏎$attempt⏎$attempt
"""

TASKS = Grammar("""
job: jobs[0] ¦ jobs[1] ¦ jobs[2] ¦ future ¦ future ¦ asyncio.current_task()
later: jobs[n + 1] ¦ jobs[n + 2]
awaited: $later ¦ $later ¦ asyncio.sleep(0) ¦ asyncio.shield($later) ¦ asyncio.gather($later, $later)
  asyncio.gather($later, $later, return_exceptions=True) ¦ asyncio.wait_for($later, 0) ¦ queue.get() ¦ queue.put(1)
simple: note(await $awaited) ¦ note(await $awaited) ¦ await asyncio.sleep(0) ¦ note($job.cancel()) ¦ $job.cancel('why')
  $job.set_result(1) ¦ $job.set_exception(KeyError) ¦ note($job.result()) ¦ note($job.exception()) ¦ return 2
  note([$job.done(), $job.cancelled()]) ¦ $job.add_done_callback(note) ¦ note($job.remove_done_callback(note))
  raise ValueError(3) ¦ note(asyncio.current_task().uncancel()) ¦ note(len(asyncio.all_tasks(loop)))
  loop.call_soon(note, 4) ¦ loop.call_soon(note, 5).cancel()
statement: $simple ¦ $guarded ¦ $guarded ‖ try:«$statement»finally:«$statement» ¦ async with lock:«$statement»
guarded: try:«$simple»except (Exception, asyncio.CancelledError) as e:«show(e)»
body: «$statement⏎$statement⏎$statement»
""")

# A task awaits only later ones, since how far a cycle of cancellations gets depends on the depth of the stack.
TASKS_PROGRAM = """
import asyncio
def show(e):«print(type(e).__name__, e.args)»
async def f(n=0):$body
async def g(n=1):$body
async def h(n=2):$body
loop = asyncio.new_event_loop()
loop.set_exception_handler(lambda *_: 0)
future, queue, lock = loop.create_future(), asyncio.Queue(1), asyncio.Lock()
survivors.append(jobs := [*(loop.create_task(each()) for each in (f, g, h)), future, future])
for _ in range(20):«loop.stop()⏎loop.run_forever()»
for job in jobs[:3]:«print(job._state, job.cancelling(), type(job._exception))»
loop.close()
note = show = print = id
"""

XML = Grammar(r"""
tag: a ¦ a ¦ b ¦ n:c ¦ é
text: ∅ ¦ ∅ ¦ x ¦ \n ¦ é€ ¦ &amp; ¦ &#60; ¦ &e; ¦ <![CDATA[<]]> ¦ <!--c--> ¦ <?p q?> ¦ > ¦ $text$text
attributes: ∅ ¦ ∅ ¦ k="v" ¦ k="&lt;\t" n:j="" ¦ xmlns="u" ¦ k="&e;"
element: <$tag $attributes/> ¦ <b>$text</b> ‖ <a $attributes>$text$element$text$element</a>$text
prolog: ∅ ¦ <!DOCTYPE r [<!ENTITY e "y">]> ¦ <!DOCTYPE r [<!ENTITY e "y"><!ATTLIST a d CDATA "z">]>
  <?xml version="1.0"?><!DOCTYPE r [<!ELEMENT a (b|a)*><!ENTITY e "<b/>">]>
node: root ¦ root[0] ¦ root[-1] ¦ ET.SubElement(root, 'd')
value: None ¦ '' ¦ 'x' ¦ '<&"\n' ¦ 1 ¦ ET.QName('u', 'q')
edit: $node.text = $value ¦ $node.tail = $value ¦ $node.set('k', $value) ¦ $node.tag = $value ¦ ET.indent(root)
  root.append(copy.deepcopy($node)) ¦ root.append(ET.Comment('c')) ¦ print([each.tag for each in root.iter('b')])
options: ∅ ¦ ∅ ¦ method='html' ¦ short_empty_elements=False ¦ encoding='unicode'
""")

XML_PROGRAM = """
import xml.dom.minidom, xml.etree.ElementTree as ET
text = '$prolog<r xmlns:n="w">$element$text$element</r>'
print(xml.dom.minidom.parseString(text).documentElement.toxml())
root = ET.fromstring(text)
$edit⏎$edit
print(ET.tostring(root, $options))
"""

SHORTCUTS = Grammar(r"""
bound: 0 ¦ 1 ¦ 2 ¦ 7 ¦ 256 ¦ -3 ¦ 2**32 ¦ 2**62 - 1 ¦ -2**62 ¦ 2**70 ¦ True
items: [] ¦ [1] ¦ [1, 2, 3] ¦ (4, 5) ¦ 'aé€' ¦ range(9) ¦ {0: 1}
draw: r.randrange($bound) ¦ r.randrange($bound, $bound) ¦ r.randint($bound, $bound) ¦ r.choice($items)
  r.choices($items, k=3) ¦ r.shuffle(x := $items) or x ¦ r.sample($items, 1)
method: random ¦ getrandbits ¦ _randbelow ¦ randrange
patch: pass ¦ pass ¦ r.$method = lambda *n: 0 ¦ r = type('R', (random.Random,), {'$method': lambda *n: 0})(1)
ratio: F($bound, $bound) ¦ F($bound, $bound) ¦ F($bound) ¦ G($bound, 3) ¦ $bound ¦ 0.5 ¦ F('1.25')
operator: + ¦ - ¦ * ¦ / ¦ < ¦ >= ¦ == ¦ %
data: b'' ¦ b'a' ¦ b'\0\0\0\0' ¦ b'\0\0\0\0\0' ¦ b'\xff\xff\xff\xff\xfe\xfb' ¦ b'    ab' ¦ bytearray(b'abc') ¦ 'ab'
base: b16 ¦ b32 ¦ b32hex ¦ b64 ¦ urlsafe_b64 ¦ a85 ¦ b85
damage: ∅ ¦ ∅ ¦ [1:] ¦ [:-1] ¦ + b'=' ¦ * 2 ¦ .lower() ¦ .decode() ¦ + b'\n' ¦ [::-1]
thing: 1 ¦ shared ¦ shared ¦ Color.RED ¦ F(1, 2) ¦ bytearray(1) ‖ [$thing, $thing] ¦ ($thing,) ¦ {'k': $thing} ¦ {1, 2}
  Box($thing) ¦ Box($thing) ¦ collections.deque([$thing]) ¦ collections.OrderedDict(k=$thing)
hook: pass ¦ pass ¦ __slots__ = ('x',) ¦ __getstate__ = lambda self: {'x': 1} ¦ __setstate__ = lambda self, s: print(s)
  __deepcopy__ = lambda self, memo: 2 ¦ __copy__ = lambda self: 3 ¦ __reduce__ = lambda self: (Box, ([self.x],))
  __getnewargs__ = lambda self: print('new') or () ¦ __setattr__ = lambda *a: print('set') or object.__setattr__(*a)
value: $draw ¦ $draw ¦ $ratio $operator $ratio ¦ hash($ratio) ¦ -abs($ratio) ¦ base64.${base}encode($data)
  base64.${base}decode(base64.${base}encode($data)$damage) ¦ base64.@decode(base64.@encode($data)$damage)
  base64.a85encode($data, pad=True) ¦ Color($bound) ¦ Color($bound).name ¦ Color('b').value ¦ copy.copy($thing)
  (x := copy.deepcopy([$thing, $thing, shared]))[2].append(0) or x
attempt: try:«print(repr($value))»except Exception as e:«note(e)»
""")

SHORTCUTS_PROGRAM = """
import base64, enum, random
from fractions import Fraction as F
class G(F):«pass»
class Color(enum.Enum):«RED, B = 1, 'b'»
class Box:«$hook⏎def __init__(self, x):«self.x = x»__repr__ = lambda self: f'Box({getattr(self, "x", 0)})'»
r, shared = random.Random($bound), []
$attempt⏎$attempt⏎$patch⏎$attempt⏎$attempt⏎$attempt
"""

SUBJECTS = [(DECIMAL, DECIMAL_PROGRAM), (TASKS, TASKS_PROGRAM), (XML, XML_PROGRAM), (SHORTCUTS, SHORTCUTS_PROGRAM)]


def program(source: random.Random) -> str:
    grammar, outline = source.choice(SUBJECTS)
    text = grammar.expand(source, outline.replace("\n", "⏎"), source.randrange(4, 8))
    return lay_out(text.replace("@", SHORTCUTS.expand(source, "$base", 0)))
