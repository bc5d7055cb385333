"""Codecs work in blocks. Whatever falls on the edge of one, they agree with work done a character at a time."""

import codecs
from encodings import cp1252

SIZES = (0, 1, 15, 16, 17, 255, 256, 511, 512, 1023, 1024, 1025)
ODD = "\x80\xff\u0100\u20ac\ufffe\uffff\U0001f600"

for size in SIZES:
    for odd in ODD:
        text = "a" * size + odd + "\\\n" + odd * 2 + "b" * 17
        for name in ("ascii", "latin-1", "cp1252"):
            for errors in ("ignore", "replace", "backslashreplace", "xmlcharrefreplace"):
                piece = odd.encode(name, errors)
                assert text.encode(name, errors) == b"a" * size + piece + b"\\\n" + piece * 2 + b"b" * 17
        assert text.encode("unicode_escape").decode("unicode_escape") == text
        assert text.encode().decode() == text
    data = b"a" * size + b"\x81\x80" + b"b" * 17
    assert data.decode("ascii", "ignore") == data.decode("utf-8", "ignore") == "a" * size + "b" * 17
    assert data.decode("ascii", "replace") == data.decode("utf-8", "replace") == "a" * size + "\ufffd\ufffd" + "b" * 17
    assert data.decode("cp1252", "replace") == "a" * size + "\ufffd\u20ac" + "b" * 17

print(ODD.encode("ascii", "replace"), ODD.encode("latin-1", "ignore"))  # expect: b'???????' b'\x80\xff'
print(ODD.encode("cp1252", "replace"))  # expect: b'?\xff?\x80???'
print("\xe9\u0442\U0001f600".encode("ascii", "backslashreplace"))  # expect: b'\\xe9\\u0442\\U0001f600'
print("\xe9\u0442\\".encode("raw_unicode_escape"))  # expect: b'\xe9\\u0442\\'
print("\xe9\t'\\\x7f".encode("unicode_escape"))  # expect: b"\\xe9\\t'\\\\\\x7f"
print(b"\x80".decode("ascii", "ignore") == "", (b"a" * 40).decode("cp1252").isascii())  # expect: True True

print(type(cp1252.encoding_table).__name__)  # expect: EncodingMap
print(codecs.charmap_build("ab"))  # expect: {97: 0, 98: 1}
print(codecs.charmap_encode("\0a\u0161b", "replace", codecs.charmap_build("\0?a\u0161a")))  # expect: (b'\x00\x04\x03\x01', 4)
print(codecs.charmap_encode("\U00010061a", "ignore", cp1252.encoding_table))  # expect: (b'a', 2)
every_page = "".join(chr(byte * 257) for byte in range(256))
assert codecs.charmap_encode(every_page, "strict", codecs.charmap_build(every_page))[0] == bytes(range(256))
assert codecs.charmap_decode(bytes(range(256)), "strict", every_page)[0] == every_page
assert codecs.charmap_decode(b"\0\xff", "strict", "\U0001f600" * 255 + "a")[0] == "\U0001f600a"
