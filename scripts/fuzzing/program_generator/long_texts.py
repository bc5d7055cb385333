"""Strings and bytes that are long enough for the loops that take many units at once, and for slices that are views."""

import random

from program_generator.grammar import Grammar, lay_out

GRAMMAR = Grammar(r"""
unit: a ¦ a ¦ b ¦ Z ¦ 7 ¦ \x20 ¦ \n ¦ \r ¦ \x1c ¦ \\ ¦ " ¦ \' ¦ + ¦ = ¦ \x7f ¦ \0 ¦ $wide
wide: é ¦ \xa0 ¦ ÿ ¦ š ¦ € ¦ \u2028 ¦ Σ ¦ \ud800 ¦ \udce9 ¦ 😀 ¦ \U00010061
count: 1 ¦ 2 ¦ 7 ¦ 15 ¦ 16 ¦ 17 ¦ 31 ¦ 33 ¦ 63 ¦ 64 ¦ 65 ¦ 127 ¦ 129 ¦ 257 ¦ 600 ¦ 4100
run: '$unit' * $count ¦ '$unit$unit' * $count ¦ '$unit' ¦ 'a' * $count
short: '$unit' ¦ '$unit' ¦ '$unit$unit' ¦ '' ¦ s[-1:] ¦ s[-3:] ¦ s[:17]
index: 0 ¦ 1 ¦ -1 ¦ $count ¦ -$count ¦ None
test: isalpha ¦ isalnum ¦ isdigit ¦ isspace ¦ islower ¦ isupper ¦ istitle ¦ isascii ¦ lower ¦ upper ¦ title ¦ swapcase
  capitalize ¦ split ¦ rsplit ¦ splitlines ¦ strip ¦ expandtabs ¦ __repr__
search: find ¦ rfind ¦ count ¦ startswith ¦ endswith
cut: split ¦ rsplit ¦ partition ¦ rpartition ¦ strip ¦ removeprefix ¦ removesuffix ¦ __contains__ ¦ __lt__ ¦ __add__
codec: utf-8 ¦ utf-8 ¦ utf-16 ¦ utf-16-be ¦ utf-32-be ¦ utf-7 ¦ ascii ¦ latin-1 ¦ cp1252 ¦ unicode_escape
handler: strict ¦ ignore ¦ replace ¦ backslashreplace ¦ surrogateescape ¦ surrogatepass
newline: None ¦ '' ¦ '\n' ¦ '\r\n'
value: s.$test() ¦ b.$test() ¦ s.$search($short, $index, $index) ¦ b.$search(raw($short), $index) ¦ s.$cut($short)
  b.$cut(raw($short)) ¦ s.replace($short, $short) ¦ b.replace(raw($short), raw($short)) ¦ s[$index:$index] + $short
  s[$index:$index:-1] ¦ s[$index::3] ¦ s.encode('$codec', '$handler') ¦ b[$index:].decode('$codec', '$handler')
  s.encode('$codec', '$handler')[:$index].decode('$codec', '$handler') ¦ json.loads(json.dumps(s))
  json.dumps({s: [s]}, ensure_ascii=False, indent=1) ¦ s.translate({ord('$unit'): $short, ord('$unit'): None})
  b.translate(None, raw($short)) ¦ bytes.fromhex(b.hex()) ¦ io.StringIO(s, $newline).readlines() ¦ s.isprintable()
  io.TextIOWrapper(io.BytesIO(b), 'utf-8', 'replace', $newline).readlines() ¦ f'{s!a:>99}{s:.70}' ¦ '%s%r' % (s, s)
  $short.join(s) ¦ re.sub('a+', $short.replace('\\', ''), s) ¦ pickle.loads(pickle.dumps(s)) ¦ s.isidentifier()
change: s = s[1:] ¦ s = s[:-1] ¦ s += $run ¦ t, s = s, s + '$unit' ¦ s, t = t + $run, s ¦ b = bytearray(raw(s))
attempt: try:«check($value)»except Exception as e:«print(type(e).__name__, ascii(str(e))[:200])»$change
""")

# A string that is held in too wide a form prints as it should, but does not equal a fresh copy.
PROGRAM = """
def raw(text):«return text.encode('utf-8', 'surrogatepass')»
def check(value):«print(zlib.crc32(ascii(value).encode()), ascii(value)[:80])
if type(value) is str:«print(value.isascii(), value in {raw(value).decode('utf-8', 'surrogatepass')})»»
s = t = $run + $run + $run
b = raw(s)
$attempt⏎$attempt⏎$attempt⏎$attempt⏎$attempt⏎$attempt
check(s)
check(t)
""".replace("\n", "⏎")


def program(source: random.Random) -> str:
    return lay_out(GRAMMAR.expand(source, PROGRAM, 0))
