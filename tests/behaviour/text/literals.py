# repr() and ascii() choose quotes and escapes.
print(repr("it's"), repr("'\""), repr("\\\n\t\0\x7f"), repr("é\xa0€\u200b\ud800😀\U000e0001"), ascii("é€😀"))
# expect: "it's" '\'"' '\\\n\t\x00\x7f' 'é\xa0€\u200b\ud800😀\U000e0001' '\xe9\u20ac\U0001f600'
print(b"it's", b"'\"\xff\r", bytearray(b"it's"), str(b"a"), str(b"\xc3\xa9", "utf-8"))
# expect: b"it's" b'\'"\xff\r' bytearray(b"it's") b'a' é
