# The words and places of errors in syntax that came after Python 3.11, and the advice that was added since.
for source in (
    'f"{x!z}"', 'f"{x:{y}"', 'f"{}"', 'f"{x +}"', 'f"a}"', 't"{lambda x: 1}"', 't"a" "b"', 'ub"a"',
    "def f[](): pass", "class A[*T: int]: pass", "try: pass\nexcept A, B as e: pass", "import a as b.c",
    "import a from b", "from a lazy import b", "x = 1 if y else pass", "print('it's mine')", "1 + not 2", "f(a=)",
    "[**a for a in b]", "[*a if b else c]", "if a: pass\nelse: pass\nelif b: pass", "raise from e", "with a,: pass",
):
    try:
        compile(source, "<test>", "exec")
    except SyntaxError as error:
        print(error.lineno, error.offset, error.msg)


# expect: 1 6 f-string: invalid conversion character 'z': expected 's', 'r', or 'a'
# expect: 1 9 f-string: expecting '}', or format specs
# expect: 1 4 f-string: valid expression required before '}'
# expect: 1 6 f-string: expecting '=', or '!', or ':', or '}'
# expect: 1 4 f-string: single '}' is not allowed
# expect: 1 4 t-string: lambda expressions are not allowed without parentheses
# expect: 1 1 cannot mix t-string literals with string or bytes literals
# expect: 1 1 'u' and 'b' prefixes are incompatible
# expect: 1 7 Type parameter list cannot be empty
# expect: 1 11 cannot use bound with TypeVarTuple
# expect: 2 8 multiple exception types must be parenthesized when using 'as'
# expect: 1 13 cannot use attribute as import target
# expect: 1 1 Did you mean to use 'from ... import ...' instead?
# expect: 1 8 use 'lazy from ... ' instead of 'from ... lazy import'
# expect: 1 17 expected expression after 'else', but statement is given
# expect: 1 17 unterminated string literal (detected at line 1)
# expect: 1 5 'not' after an operator must be parenthesized
# expect: 1 3 expected argument value expression
# expect: 1 2 cannot use dict unpacking in list comprehension
# expect: 1 2 invalid starred expression. Did you forget to wrap the conditional expression in parentheses?
# expect: 3 1 'elif' block follows an 'else' block
# expect: 1 1 did you forget an expression between 'raise' and 'from'?
# expect: 1 7 the last 'with' item has a trailing comma
