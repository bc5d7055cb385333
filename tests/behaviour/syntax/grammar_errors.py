# Mistakes of grammar: their kind, place and words.
def show(source):
    try:
        compile(source, "<test>", "exec")
    except SyntaxError as error:
        print(type(error).__name__, error.lineno, error.offset, error.end_offset, error.msg)


show('x = = 1')
# expect: SyntaxError 1 5 6 invalid syntax
show('if x\n  pass')
# expect: SyntaxError 1 5 6 expected ':'
show('if x:\npass')
# expect: IndentationError 2 1 5 expected an indented block after 'if' statement on line 1
show('def f:\n  pass')
# expect: SyntaxError 1 6 7 expected '('
show('f(a b)')
# expect: SyntaxError 1 3 6 invalid syntax. Perhaps you forgot a comma?
show("print 'a'")
# expect: SyntaxError 1 1 10 Missing parentheses in call to 'print'. Did you mean print(...)?
show('if x = 1: pass')
# expect: SyntaxError 1 4 9 invalid syntax. Maybe you meant '==' or ':=' instead of '='?
show('f() = 1')
# expect: SyntaxError 1 1 4 cannot assign to function call here. Maybe you meant '==' instead of '='?
show('x = 1 = 2')
# expect: SyntaxError 1 5 6 cannot assign to literal
show('None = 1')
# expect: SyntaxError 1 1 5 cannot assign to None
show('a + 1 += 2')
# expect: SyntaxError 1 1 6 'expression' is an illegal expression for augmented assignment
show('del f()')
# expect: SyntaxError 1 5 8 cannot delete function call
show('for 1 in x: pass')
# expect: SyntaxError 1 5 6 cannot assign to literal
show('a, b: int')
# expect: SyntaxError 1 1 2 only single target (not tuple) can be annotated
show('x = 1 if y')
# expect: SyntaxError 1 5 11 expected 'else' after 'if' expression
show('f(a=1, b)')
# expect: SyntaxError 1 9 10 positional argument follows keyword argument
show('f(a, x for x in y)')
# expect: SyntaxError 1 6 18 Generator expression must be parenthesized
show('f(a.b=1)')
# expect: SyntaxError 1 3 7 expression cannot contain assignment, perhaps you meant "=="?
show('[a, b for a in c]')
# expect: SyntaxError 1 2 6 did you forget parentheses around the comprehension target?
show('{1: 2, 3}')
# expect: SyntaxError 1 8 0 ':' expected after dictionary key
show('{1: }')
# expect: SyntaxError 1 3 4 expression expected after dictionary key and ':'
show('def f(a=1, b): pass')
# expect: SyntaxError 1 12 13 parameter without a default follows parameter with a default
show('def f(*): pass')
# expect: SyntaxError 1 7 8 named parameters must follow bare *
show('lambda **a, b: 0')
# expect: SyntaxError 1 13 14 parameters cannot follow var-keyword parameter
show('try: pass\nx')
# expect: SyntaxError 2 1 2 expected 'except' or 'finally' block
show('try: pass\nexcept A, B as error: pass')
# expect: SyntaxError 2 8 21 multiple exception types must be parenthesized when using 'as'
show('from a import b,')
# expect: SyntaxError 1 17 18 trailing comma not allowed without surrounding parentheses
show('match x:\n  case 1 as _: pass')
# expect: SyntaxError 2 13 14 cannot use '_' as a target
show('(a.b := 1)')
# expect: SyntaxError 1 2 5 cannot use assignment expressions with attribute
