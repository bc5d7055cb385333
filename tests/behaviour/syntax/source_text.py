# Line ends, indentation, encodings and names outside ASCII.
def run(source):
    names = {}
    exec(source, names)
    return names["x"]


assert run("if 1:\r\n\tx = 1\r\n") == 1
assert run("if 1:\r  x = 2\r") == 2
assert run("\fif 1:\n  # comment\n\n      x = \\\n3") == 3
assert run(b"\xef\xbb\xbfx = '\xc3\xa9'") == "\xe9"
assert run(b"#!python\n# -*- coding: latin-1 -*-\nx = '\xe9'") == "\xe9"
assert run("\ufb01 = 4\n\uff58 = fi") == 4
assert eval("  \t1 +\\\n 1\n\n") == 2

for source in (b"x = '\xff'", b"# coding: nonsense\n", b"\xef\xbb\xbf# coding: latin-1\n", "x\0"):
    try:
        run(source)
    except (SyntaxError, ValueError) as error:
        print(error.args[0])
# expect: Non-UTF-8 code starting with '\xff' on line 1, but no encoding declared; see https://peps.python.org/pep-0263/ for details
# expect: unknown encoding: nonsense
# expect: encoding problem: iso-8859-1 with BOM
# expect: source code string cannot contain null bytes
