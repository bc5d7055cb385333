"""The compiler's tokenizer, as the library reaches it."""

from _tokenize import TokenizerIter

print([token[:2] for token in TokenizerIter("if x <= 1:\n  'é'\n")])
# expect: [('if', 1), ('x', 1), ('<=', 29), ('1', 2), (':', 11), ('', 4), ('', 5), ("'é'", 3), ('', 4), ('', 6)]
print(list(TokenizerIter("a\né + b"))[3])  # expect: ('+', 14, 2, 2, 3, 4, 'é + b\n')
try:
    list(TokenizerIter("1__0"))
except SyntaxError as error:
    print(error.msg)  # expect: invalid decimal literal
