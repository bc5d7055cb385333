"""Slices, sets, comparisons, title case and normal forms, at each width of character and at the edges of blocks."""

import unicodedata

for wide in "\xe9\u0442\U0001f600":
    for other in "a\xff\u0100\U0010ffff":
        text = (wide + other) * 5
        assert text[1::2] == other * 5 and text[::-2] == other * 5 and text[::2] == wide * 5
        assert hash(text[1::2]) == hash(other * 5) and text[1::2].isascii() == other.isascii()
        assert text[::3] == wide + other + wide + other
        assert set(text) == {wide, other}

words = ["a" * size + end for size in (0, 1, 3, 4, 7, 8, 9) for end in ("", "\0", "b", "\xff")]
for left in words:
    for right in words:
        assert (left < right) == (list(map(ord, left)) < list(map(ord, right)))

print(ascii(unicodedata.normalize("NFD", "e\u0301x\u0323")))  # expect: 'e\u0301x\u0323'
print(ascii(unicodedata.normalize("NFD", "e\u0301\u0323")))  # expect: 'e\u0323\u0301'
print(ascii(unicodedata.normalize("NFKD", "\u0301a\u0340b\xa0")))  # expect: '\u0301a\u0300b '
print(ascii(unicodedata.normalize("NFC", "e\u0301")))  # expect: '\xe9'
print(ascii(repr("\u0442'\"\\\n\x7f\u200b")))  # expect: '\'\u0442\\\'"\\\\\\n\\x7f\\u200b\''

for left in words:
    for right in words:
        assert sorted([left, right]) == [min(left, right), max(left, right)]
assert sorted(["a" * 8 + "b", "a" * 9 + "b"]) == ["a" * 9 + "b", "a" * 8 + "b"]

for size in (0, 1, 14, 15, 16, 17, 31, 32, 40):
    for end in ("", "A", "a", "Ab", "AB", "A b", "A B", "A@B", "A[b"):
        for text in (" " * size + end, "A" + "b" * size + end, end + " " * size):
            assert text.istitle() == text.encode().istitle() == (text + "\u20ac").istitle()
print(b"A\xe9B".istitle(), b"A\xe9b".istitle())  # expect: True False
print("a\n\u0442\n+\r".encode("utf-7"))  # expect: b'a\n+BEI\n+-\r'
