# The native codecs, and the standard error handlers.


def show_error(function, *arguments):
    try:
        function(*arguments)
    except Exception as error:
        print(type(error).__name__, error)


text = "aé€😀"
print(text.encode(), text.encode("utf-7"))  # expect: b'a\xc3\xa9\xe2\x82\xac\xf0\x9f\x98\x80' b'a+AOkgrNg93gA-'
print(text.encode("utf-16").hex(), text.encode("utf-32-be").hex(), "é€".encode("cp1252"))
# expect: fffe6100e900ac203dd800de 00000061000000e9000020ac0001f600 b'\xe9\x80'
print(text.encode("unicode_escape"), text.encode("raw_unicode_escape"), rb"\N{EURO SIGN}\101".decode("unicode_escape"))
# expect: b'a\\xe9\\u20ac\\U0001f600' b'a\xe9\\u20ac\\U0001f600' €A
print(all(text.encode(name).decode(name) == text for name in ("UTF8", "utf-7", "utf-16", "utf-16-be", "utf-32")))
# expect: True
for errors in ("ignore", "replace", "backslashreplace", "xmlcharrefreplace", "namereplace"):
    print("é€".encode("latin-1", errors))
# expect: b'\xe9'
# expect: b'\xe9?'
# expect: b'\xe9\\u20ac'
# expect: b'\xe9&#8364;'
# expect: b'\xe9\\N{EURO SIGN}'
for errors in ("ignore", "replace", "backslashreplace", "surrogateescape"):
    print(ascii(b"a\xe2\x82b\xff".decode(errors=errors)))
# expect: 'ab'
# expect: 'a\ufffdb\ufffd'
# expect: 'a\\xe2\\x82b\\xff'
# expect: 'a\udce2\udc82b\udcff'
print("\udcff".encode(errors="surrogateescape"), ascii(b"\xed\xa0\x80".decode(errors="surrogatepass")))
# expect: b'\xff' '\ud800'
show_error(text.encode, "ascii")
# expect: UnicodeEncodeError 'ascii' codec can't encode characters in position 1-3: ordinal not in range(128)
show_error("\ud800".encode)
# expect: UnicodeEncodeError 'utf-8' codec can't encode character '\ud800' in position 0: surrogates not allowed
show_error(b"\xc0\x80".decode)
# expect: UnicodeDecodeError 'utf-8' codec can't decode byte 0xc0 in position 0: invalid start byte
show_error(b"a\xe2\x82".decode)
# expect: UnicodeDecodeError 'utf-8' codec can't decode bytes in position 1-2: unexpected end of data
show_error(b"\x00\xd8a\x00".decode, "utf-16")
# expect: UnicodeDecodeError 'utf-16-le' codec can't decode bytes in position 0-1: illegal UTF-16 surrogate
show_error(b"\x81".decode, "cp1252")
# expect: UnicodeDecodeError 'charmap' codec can't decode byte 0x81 in position 0: character maps to <undefined>
show_error(text.encode, "unheard-of")  # expect: LookupError unknown encoding: unheard-of
show_error(text.encode, "ascii", "unheard-of")  # expect: LookupError unknown error handler name 'unheard-of'
show_error(text.encode, "rot13")
# expect: LookupError 'rot13' is not a text encoding; use codecs.encode() to handle arbitrary codecs
