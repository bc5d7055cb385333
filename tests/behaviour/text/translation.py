# translate() and maketrans().


def show_error(function, *arguments):
    try:
        function(*arguments)
    except Exception as error:
        print(type(error).__name__, error)


print("abc€".translate(str.maketrans("ab", "xy", "c")), "abc".translate(str.maketrans({"a": "€€", 98: None})))
# expect: xy€ €€c
print("\0\1a".translate(["zero", 33]), b"abc".translate(bytes.maketrans(b"a", b"x"), delete=b"c"))
# expect: zero!a b'xb'
show_error("a".translate, {97: 1.5})  # expect: TypeError character mapping must return integer, None or str
show_error("a".translate, {97: -1})  # expect: ValueError character mapping must be in range(0x110000)
show_error(str.maketrans, "ab", "c")  # expect: ValueError the first two maketrans arguments must have equal length
show_error(b"a".translate, b"short")  # expect: ValueError translation table must be 256 characters long
