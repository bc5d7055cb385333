# An interactive statement may be followed by blanks, but not by another statement.
exec(compile("1 + 2\t\n        ", "input", "single"))  # expect: 3
try:
    compile("1\n  2", "input", "single")
except SyntaxError as error:
    print(error.msg)  # expect: multiple statements found while compiling a single statement
