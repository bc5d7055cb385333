# The % operator of str and bytes.
# ruff: noqa: UP031


def show_error(function, *arguments):
    try:
        function(*arguments)
    except Exception as error:
        print(type(error).__name__, error)


def apply(template, values):
    print(template % values)


apply("%5d|%-5d|%05d|%+.3d|% d|%d", (42, 42, -42, 7, 7, 3.9))  # expect:    42|42   |-0042|+007| 7|3
apply("%#x|%#06X|%#o|%c%c|%%", (255, 255, 8, 8364, "a"))  # expect: 0xff|0X00FF|0o10|€a|%
apply("%8.2f|%-9.1e|%g|%#g|%08.2f|", (3.14159, 1234.5, 1e-5, 1.0, -2.5))
# expect:     3.14|1.2e+03  |1e-05|1.00000|-0002.50|
apply("%5s|%-5s|%.2s|%r|%a|%*d|%.*f", ("a", None, "abc", "é", "é", -3, 1, 1, 0.25))
# expect:     a|None |ab|'é'|'\xe9'|1  |0.2
apply("%(a)s %(b(c))03d", {"a": [1], "b(c)": 2})  # expect: [1] 002
apply(b"%s %b %d %r %c", (b"a", bytearray(b"b"), 3, "é", 255))  # expect: b"a b 3 '\\xe9' \xff"
apply(bytearray(b"%(key)s"), {b"key": memoryview(b"value")})  # expect: bytearray(b'value')
show_error(apply, "%s %s", (1,))  # expect: TypeError not enough arguments for format string (got 1)
show_error(apply, "%s", (1, 2))  # expect: TypeError not all arguments converted during string formatting (required 1, got 2)
show_error(apply, "%d", "1")  # expect: TypeError format argument: %d requires a real number, not str
show_error(apply, "%x", 1.0)  # expect: TypeError format argument: %x requires an integer, not float
show_error(apply, "%y", 1)  # expect: ValueError unsupported format %y at position 0
show_error(apply, "%", ())  # expect: ValueError stray % at position 0
show_error(apply, "%(a)s", 1)  # expect: TypeError format requires a mapping, not int
show_error(apply, b"%s", "text")
# expect: TypeError format argument: %b requires a bytes-like object, or an object that implements __bytes__, not str
