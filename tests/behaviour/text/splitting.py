# split, partition, strip and join.


def show_error(function, *arguments):
    try:
        function(*arguments)
    except Exception as error:
        print(type(error).__name__, error)


print(" a  b\tc ".split(), " a  b c ".split(None, 1), " a  b c ".rsplit(None, 1), "".split(), "".split(","))
# expect: ['a', 'b', 'c'] ['a', 'b c '] [' a  b', 'c'] [] ['']
print("a,b,,c".split(","), "a,b,,c".rsplit(",", maxsplit=2), "aaa".split("aa"), "aaa".rsplit("aa"))
# expect: ['a', 'b', '', 'c'] ['a,b', '', 'c'] ['', 'a'] ['a', '']
print("a\x1cb\u2003c".split(), b"a\x1cb c".split(), bytearray(b"a b").split())
# expect: ['a', 'b', 'c'] [b'a\x1cb', b'c'] [bytearray(b'a'), bytearray(b'b')]
print("a\r\nb\n\nc\x0cd".splitlines(), "a\r\nb\r".splitlines(keepends=True), b"a\x0cb\rc".splitlines())
# expect: ['a', 'b', '', 'c', 'd'] ['a\r\n', 'b\r'] [b'a\x0cb', b'c']
print("a=b=c".partition("="), "a=b=c".rpartition("="), "abc".partition("="), b"abc".rpartition(b"="))
# expect: ('a', '=', 'b=c') ('a=b', '=', 'c') ('abc', '', '') (b'', b'', b'abc')
print([" a ".strip(), " a ".lstrip(), " a ".rstrip(), "xyaxy".strip("yx"), "€a€".strip("€"), b"\0a".strip(b"\0")])
# expect: ['a', 'a ', ' a', 'a', 'a', b'a']
print("€a€".strip("€").isascii(), "€".join(["a"]).isascii(), "-".join("aé€😀"), ", ".join(str(n) for n in range(3)))
# expect: True True a-é-€-😀 0, 1, 2
print(b"-".join([b"a", bytearray(b"b"), memoryview(b"c")]), bytearray(b"-").join([b"a"]))
# expect: b'a-b-c' bytearray(b'a')
show_error("abc".split, "")  # expect: ValueError empty separator
show_error("abc".split, 1)  # expect: TypeError must be str or None, not int
show_error("abc".strip, 1)  # expect: TypeError strip arg must be None or str
show_error("-".join, ["a", 1])  # expect: TypeError sequence item 1: expected str instance, int found
show_error(b"-".join, ["a"])  # expect: TypeError sequence item 0: expected a bytes-like object, str found
show_error("-".join, 5)  # expect: TypeError can only join an iterable
