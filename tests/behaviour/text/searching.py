# find, count, startswith and replace, in every width, and with the bounds that differ from a slice's.


def show_error(function, *arguments):
    try:
        function(*arguments)
    except Exception as error:
        print(type(error).__name__, error)


print("abcabc".find("c"), "abcabc".rfind("ab"), "abcabc".find("a", -3), "abc".find("", 3), "abc".find("", 4))
# expect: 2 3 3 3 -1
print("aaaa".count("aa"), "abc".count(""), "abc".count("", 4), "a€a€".count("a"), "abc".count("€"))  # expect: 2 4 0 2 0
print("€a😀".find("a"), "€a😀".rfind("€a"), "é" in "café", "€" in "café", "" in "")  # expect: 1 0 True False True
print("abc".startswith(("x", "ab")), "abc".startswith("", 4), "abc".endswith("b", 0, -1), "€b".endswith("b"))
# expect: True False True True
print("abc".replace("", "-"), "abc".replace("", "-", 2), "a.b.c".replace(".", ""), "a.b.c".replace(".", "€", 1))
# expect: -a-b-c- -a-bc abc a€b.c
print("a€b".replace("€", "-") == "a-b", "a€b".replace("€", "").isascii(), "unset".removeprefix("un"))
# expect: True True set
print(b"abc".find(99), 98 in b"abc", bytearray(b"abab").rindex(b"ab"), b"abc".replace(memoryview(b"b"), b"--"))
# expect: 2 True 2 b'a--c'
show_error("abc".index, "d")  # expect: ValueError substring not found
show_error(b"abc".index, b"d")  # expect: ValueError subsection not found
show_error("abc".find, 1)  # expect: TypeError find() argument 1 must be str, not int
show_error(b"abc".find, "a")  # expect: TypeError argument should be integer or bytes-like object, not 'str'
show_error(b"abc".find, 256)  # expect: ValueError byte must be in range(0, 256)
show_error("abc".find, "a", 1.0)  # expect: TypeError slice indices must be integers or have an __index__ method
show_error("abc".startswith, ["a"])  # expect: TypeError startswith first arg must be str or a tuple of str, not list
show_error("abc".endswith, ("x", 1))  # expect: TypeError tuple for endswith must only contain str, not int
