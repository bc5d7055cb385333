# ASCII is split sixteen characters at a time. A limit on the splits takes the general way, which must agree.
import random

random.seed(3)
for size in range(70):
    for alphabet in ("ab ", "abcdefghijklmnop ", "a\0\x08\t\n\x0b\x0c\r\x0e\x1b\x1c\x1f !\x7f", " ", "a"):
        text = "".join(random.choices(alphabet, k=size))
        for separator in (None, " ", "\0", "a"):
            assert text.split(separator) == text.split(separator, 100) == text.rsplit(separator), (text, separator)

print("".split(), "".split(" "), " ".split(" "), "a\x1cb\x1bc".split(), "a".split("\0"))
print("0123456789abcde ".split(" "), "0123456789abcdef 0123456789abcdefg".split())


class Text(str):
    pass


print([type(piece).__name__ for piece in Text("whole").split() + Text("in two").split(Text(" "))])

for size in range(40):
    data = bytes(random.choices(b"ab\0\t\r\x1c\x1f \x85\xa0\xff", k=size))
    assert data.split() == data.split(None, 100) == data.rsplit()
print(b"a\x1cb \xa0c\n".split(), b"".split())


# The list for a long text is made at once, with room for a piece after each separator.
for text in ("12 345 " * 20000, " " * 140000 + "end", "x" * 140000):
    assert text.split() == text.split(None, 10**6) and text.split(" ") == text.split(" ", 10**6)
    assert text.encode().split() == text.encode().split(None, 10**6)

# expect: [] [''] ['', ''] ['a', 'b\x1bc'] ['a']
# expect: ['0123456789abcde', ''] ['0123456789abcdef', '0123456789abcdefg']
# expect: ['str', 'str', 'str']
# expect: [b'a\x1cb', b'\xa0c'] []
