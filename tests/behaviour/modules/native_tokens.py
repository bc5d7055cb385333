"""The compiler's tokenizer, as the library reaches it."""

import io
from _tokenize import TokenizerIter


def tokens(text):
    return list(TokenizerIter(io.StringIO(text).readline, extra_tokens=False))


print([token[:2] for token in tokens("if x <= 1:\n  'é'\n")])
# expect: [(1, 'if'), (1, 'x'), (29, '<='), (2, '1'), (11, ':'), (4, ''), (5, ''), (3, "'é'"), (4, ''), (6, ''), (0, '')]
print(tokens("a\né + b")[3])  # expect: (14, '+', (2, 2), (2, 3), 'é + b')
try:
    tokens("1__0")
except SyntaxError as error:
    print(error.msg)  # expect: invalid decimal literal
