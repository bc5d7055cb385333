# Chinese, Japanese and Korean encodings: whole, a byte at a time, and with errors.
import codecs

for text, encodings in {
    "中文~": ("gb2312", "gbk", "hz", "big5", "cp950"),
    "\x80😀": ("gb18030",),
    "Ê\u0304Ê": ("big5hkscs",),
    "日本ｶ": ("euc_jp", "shift_jis", "cp932", "iso2022_jp_ext"),
    "か\u309aか": ("euc_jis_2004", "shift_jisx0213", "iso2022_jp_2004"),
    "한똠": ("euc_kr", "cp949", "johab"),
    "한a": ("iso2022_kr", "iso2022_jp_2"),
}.items():
    for encoding in encodings:
        encoded = text.encode(encoding)
        pieces = [bytes([byte]) for byte in encoded]
        agrees = b"".join(codecs.iterencode(text, encoding)) == encoded
        print(encoding, encoded.hex(), agrees, "".join(codecs.iterdecode(pieces, encoding)) == text)

print("日😀本".encode("iso2022_jp", "xmlcharrefreplace"), ascii(b"a\x81 \x81".decode("gbk", "replace")))
try:
    b"a\xa4".decode("euc_jp")
except UnicodeDecodeError as error:
    print(error)

# expect: gb2312 d6d0cec47e True True
# expect: gbk d6d0cec47e True True
# expect: hz 7e7b56504e447e7d7e7e True True
# expect: big5 a4a4a4e57e True True
# expect: cp950 a4a4a4e57e True True
# expect: gb18030 813081309439fc36 True True
# expect: big5hkscs 88628866 True True
# expect: euc_jp c6fccbdc8eb6 True True
# expect: shift_jis 93fa967bb6 True True
# expect: cp932 93fa967bb6 True True
# expect: iso2022_jp_ext 1b2442467c4b5c1b2849361b2842 True True
# expect: euc_jis_2004 a4f7a4ab True True
# expect: shift_jisx0213 82f582a9 True True
# expect: iso2022_jp_2004 1b24285124771b2442242b1b2842 True True
# expect: euc_kr c7d1a4d4a4a8a4c7a4b1 True True
# expect: cp949 c7d18c63 True True
# expect: johab d06599b1 True True
# expect: iso2022_kr 1b2429430e47510f61 True True
# expect: iso2022_jp_2 1b24284347511b284261 True True
# expect: b'\x1b$BF|\x1b(B&#128512;\x1b$BK\\\x1b(B' 'a\ufffd \ufffd'
# expect: 'euc_jp' codec can't decode byte 0xa4 in position 1: incomplete multibyte sequence
