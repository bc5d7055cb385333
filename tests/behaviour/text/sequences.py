# Subscripts, repetition, comparison and iteration.


def show_error(function, *arguments):
    try:
        function(*arguments)
    except Exception as error:
        print(type(error).__name__, error)


text = "aé€😀"
print(text[1], text[-1], text[::-1], text[::2], text[:1].isascii(), text[::4] == "a", hash(text[:2]) == hash("aé"))
# expect: é 😀 😀€éa a€ True True True
print("ab" * 3, 2 * b"ab", ["ab" * -1], "é" < "€" < "😀", "a" < "ab", b"a" == bytearray(b"a"), b"\xff" > b"a")
# expect: ababab b'abab' [''] True True True True
letters = iter("abc")
next(letters)
print(type(letters).__name__, type(iter(text)).__name__, letters.__length_hint__(), letters.__reduce__()[1:])
# expect: str_ascii_iterator str_iterator 2 (('abc',), 1)
print(ord("€"), ord(b"a"), chr(233), list(b"ab"))  # expect: 8364 97 é [97, 98]
show_error(lambda: text[4])  # expect: IndexError string index out of range
show_error(lambda: text["a"])  # expect: TypeError string indices must be integers, not 'str'
show_error(lambda: b"a"[1])  # expect: IndexError index out of range
show_error(lambda: text + 1)  # expect: TypeError can only concatenate str (not "int") to str
show_error(lambda: b"a" + text)  # expect: TypeError can't concat str to bytes
show_error(lambda: text * 1.5)  # expect: TypeError can't multiply sequence by non-int of type 'float'
show_error(lambda: text * 2**62)  # expect: OverflowError repeated string is too long
show_error(chr, 0x110000)  # expect: ValueError chr() arg not in range(0x110000)
show_error(ord, "ab")  # expect: TypeError ord() expected a character, but string of length 2 found
