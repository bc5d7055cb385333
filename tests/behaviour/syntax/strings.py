# String literals and f-strings.
value, width = 3.14159, 8
print(f"{value:{width}.3}|{value = :.1f}|{'a'!r:>5}|{{}}|{width != 8}|{width=}")  # expect:     3.14|value = 3.1|  'a'|{}|False|width=8
print(f"""{f"{'nested'}"} {(lambda: 1)()} { {1: 2}[1] }""" "joined" rf"\n{width}")  # expect: nested 1 2joined\n8
print(ascii("\x41\101\u00e9\U0001f600\N{GREEK SMALL LETTER PI}\ud800"))  # expect: 'AA\xe9\U0001f600\u03c0\ud800'
print(b"\x41\101\n" rb"\n", ascii(f"\N{DIGIT ONE}{width}"))  # expect: b'AA\n\\n' '18'
assert eval("'a\\\nb'") == "ab"
assert eval("'''a\r\nb\rc'''") == "a\nb\nc"
assert eval("'\\N{CJK UNIFIED IDEOGRAPH-4E00}'") == "\u4e00"
