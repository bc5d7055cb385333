# An error of % says which argument or which field is to blame.
for template, values in [
    ("%d %x", (1, 2.0)),
    ("%(a)c", {"a": "xy"}),
    ("%(a)s %s", {"a": 1}),
    ("%s %s", 1),
    ("%s", (1, 2)),
    ("a%y", 1),
    ("a%\n", 1),
    ("%.*f", (2**40, 1)),
    (b"%s", "a"),
]:
    try:
        template % values
    except (TypeError, ValueError, OverflowError) as error:
        print(error)

# expect: format argument 2: %x requires an integer, not float
# expect: format argument 'a': %c requires an integer or a unicode character, not a string of length 2
# expect: format requires a parenthesised mapping key at position 6
# expect: not enough arguments for format string (got 1)
# expect: not all arguments converted during string formatting (required 1, got 2)
# expect: unsupported format %y at position 1
# expect: stray % at position 1 or unexpected format character U+000A at position 2
# expect: format argument 1: too big for precision
# expect: format argument: %b requires a bytes-like object, or an object that implements __bytes__, not str
