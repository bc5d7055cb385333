# str.format(), format specifications for strings, and the readers that string.Formatter uses.
import _string


def show_error(function, *arguments):
    try:
        function(*arguments)
    except Exception as error:
        print(type(error).__name__, error)


def apply(template, *values, **names):
    print(template.format(*values, **names))


apply("{} {!r} {{{}}} {name:>{width}.{digits}f}", 1, "a", None, name=2.5, width=6, digits=2)
# expect: 1 'a' {None}   2.50
apply("{0[1]} {0[key]} {1.imag} {1!s:*^8} {2:€<4.2}", {1: "one", "key": "value"}, 2j, "abc")
# expect: one value 2.0 ***2j*** ab€€
print("{a}".format_map({"a": 1}), format("a", "03"), format("a", "0>3"))  # expect: 1 a00 00a
print(list(_string.formatter_parser("a{{{0.b!r:>{1}}c")))
# expect: [('a{', None, None, None), ('', '0.b', '>{1}', 'r'), ('c', None, None, None)]
first, steps = _string.formatter_field_name_split("0.a[1][b]")
print(first, list(steps))  # expect: 0 [(True, 'a'), (False, 1), (False, 'b')]
show_error(apply, "{")  # expect: ValueError Single '{' encountered in format string
show_error(apply, "a}")  # expect: ValueError Single '}' encountered in format string
show_error(apply, "{0")  # expect: ValueError expected '}' before end of string
show_error(apply, "{}{0}", 1)
# expect: ValueError cannot switch from automatic field numbering to manual field specification
show_error(apply, "{1}", 1)  # expect: IndexError Replacement index 1 out of range for positional args tuple
show_error(apply, "{name}")  # expect: KeyError 'name'
show_error(apply, "{!x}", 1)  # expect: ValueError Unknown conversion specifier x
show_error(apply, "{0[0]x}", [1])  # expect: ValueError Only '.' or '[' may follow ']' in format field specifier
show_error(apply, "{:{:{}}}", 1, 2, 3)  # expect: ValueError Max string recursion exceeded
show_error(format, "a", "+")  # expect: ValueError Sign not allowed in string format specifier
show_error(format, "a", "d")  # expect: ValueError Unknown format code 'd' for object of type 'str'
show_error(format, "a", ",")  # expect: ValueError Cannot specify ',' with 's'.
show_error(format, "a", "5.5.5")  # expect: ValueError Invalid format specifier '5.5.5' for object of type 'str'
