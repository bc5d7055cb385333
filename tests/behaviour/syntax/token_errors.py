# Mistakes that the tokenizer finds: their kind, place and words.
def show(source):
    try:
        compile(source, "<test>", "exec")
    except SyntaxError as error:
        print(type(error).__name__, error.lineno, error.offset, error.end_offset, error.msg)


show("x = 'abc")
# expect: SyntaxError 1 5 5 unterminated string literal (detected at line 1)
show("x = '''abc\n\n")
# expect: SyntaxError 1 5 5 unterminated triple-quoted string literal (detected at line 2)
show('x = (1,\n2')
# expect: SyntaxError 1 5 0 '(' was never closed
show('x = [1)')
# expect: SyntaxError 1 7 7 closing parenthesis ')' does not match opening parenthesis '['
show('x = 1)')
# expect: SyntaxError 1 6 6 unmatched ')'
show('x = 1_')
# expect: SyntaxError 1 6 6 invalid decimal literal
show('x = 0b12')
# expect: SyntaxError 1 8 8 invalid digit '2' in binary literal
show('x = 1abc')
# expect: SyntaxError 1 5 5 invalid decimal literal
show('x = €')
# expect: SyntaxError 1 5 5 invalid character '€' (U+20AC)
show('x = 1 \\ 2')
# expect: SyntaxError 1 8 0 unexpected character after line continuation character
show('if 1:\n    a\n  b')
# expect: IndentationError 3 4 -1 unindent does not match any outer indentation level
show('if 1:\n\ta\n        b')
# expect: TabError 3 1 0 inconsistent use of tabs and spaces in indentation
show('  x = 1')
# expect: IndentationError 1 2 -1 unexpected indent
show("x = '\\x4'")
# expect: SyntaxError 1 5 10 (unicode error) 'unicodeescape' codec can't decode bytes in position 0-2: truncated \xXX escape
show("f'{a b}'")
# expect: SyntaxError 1 4 7 invalid syntax. Perhaps you forgot a comma?
show("f'{'")
# expect: SyntaxError 1 4 4 f-string: expecting '}'
show("f'}'")
# expect: SyntaxError 1 3 3 f-string: single '}' is not allowed
show("f'{a!x}'")
# expect: SyntaxError 1 6 7 f-string: invalid conversion character 'x': expected 's', 'r', or 'a'
show("f'{}'")
# expect: SyntaxError 1 4 5 f-string: valid expression required before '}'
show("b'a' 'b'")
# expect: SyntaxError 1 9 10 cannot mix bytes and nonbytes literals
