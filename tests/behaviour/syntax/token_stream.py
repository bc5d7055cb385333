# The tokens of f-strings, comments and line breaks, and a source that never ends.
import io
import itertools
import tokenize

for token in tokenize.generate_tokens(io.StringIO('é = (f"a{{{x!r:>{w}}",  # c\r\n t"")').readline):
    print(tokenize.tok_name[token.type], ascii(token.string), *token.start, *token.end)

print([token.string for token in itertools.islice(tokenize.generate_tokens(lambda: "x\n"), 3)])

seen = []
try:
    for token in tokenize.generate_tokens(io.StringIO("a\n(b\n").readline):
        seen.append(token.string)
except tokenize.TokenError as error:
    print(seen, error)


# expect: NAME '\xe9' 1 0 1 1
# expect: OP '=' 1 2 1 3
# expect: OP '(' 1 4 1 5
# expect: FSTRING_START 'f"' 1 5 1 7
# expect: FSTRING_MIDDLE 'a{' 1 7 1 9
# expect: OP '{' 1 10 1 11
# expect: NAME 'x' 1 11 1 12
# expect: OP '!' 1 12 1 13
# expect: NAME 'r' 1 13 1 14
# expect: OP ':' 1 14 1 15
# expect: FSTRING_MIDDLE '>' 1 15 1 16
# expect: OP '{' 1 16 1 17
# expect: NAME 'w' 1 17 1 18
# expect: OP '}' 1 18 1 19
# expect: FSTRING_MIDDLE '' 1 19 1 19
# expect: OP '}' 1 19 1 20
# expect: FSTRING_END '"' 1 20 1 21
# expect: OP ',' 1 21 1 22
# expect: COMMENT '# c' 1 24 1 27
# expect: NL '\r\n' 1 27 1 29
# expect: TSTRING_START 't"' 2 1 2 3
# expect: TSTRING_END '"' 2 3 2 4
# expect: OP ')' 2 4 2 5
# expect: NEWLINE '' 2 5 2 6
# expect: ENDMARKER '' 3 0 3 0
# expect: ['x', '\n', 'x']
# expect: ['a', '\n', '(', 'b', '\n'] ('unexpected EOF in multi-line statement', (2, 0))
