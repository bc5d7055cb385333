# Padding and tabs.


def show_error(function, *arguments):
    try:
        function(*arguments)
    except Exception as error:
        print(type(error).__name__, error)


print("a".center(4, "*"), "ab".center(5, "*"), "a".ljust(3, "€"), "a".rjust(3, "."), "abc".center(-1))
# expect: *a** **ab* a€€ ..a abc
print("-7".zfill(4), "+".zfill(3), "".zfill(2), b"7".zfill(3), bytearray(b"a").center(3, b"-"))
# expect: -007 +00 00 b'007' bytearray(b'-a-')
print(["a\tbc\td\n\te".expandtabs(4), "a\tb".expandtabs(0), b"\t".expandtabs(tabsize=2)])
# expect: ['a   bc  d\n    e', 'ab', b'  ']
show_error("a".center, 3, "ab")  # expect: TypeError The fill character must be exactly one character long
show_error("a".center, 3, 1)  # expect: TypeError The fill character must be a unicode character, not int
show_error(b"a".ljust, 3, "a")  # expect: TypeError ljust() argument 2 must be a byte string of length 1, not str
