# Mistakes that are found after parsing: their kind, place and words.
def show(source):
    try:
        compile(source, "<test>", "exec")
    except SyntaxError as error:
        print(type(error).__name__, error.lineno, error.offset, error.end_offset, error.msg)


show('return')
# expect: SyntaxError 1 1 7 'return' outside function
show('yield')
# expect: SyntaxError 1 1 6 'yield' outside function
show('break')
# expect: SyntaxError 1 1 6 'break' outside loop
show('while 1:\n  def f(): continue')
# expect: SyntaxError 2 12 20 'continue' not properly in loop
show('def f(): await x')
# expect: SyntaxError 1 10 17 'await' outside async function
show('def f(a, a): pass')
# expect: SyntaxError 1 10 11 duplicate parameter 'a' in function definition
show('def f():\n  x = 1\n  global x')
# expect: SyntaxError 3 3 11 name 'x' is assigned to before global declaration
show('def f(): nonlocal x')
# expect: SyntaxError 1 10 20 no binding for nonlocal 'x' found
show('nonlocal x')
# expect: SyntaxError 1 1 11 nonlocal declaration not allowed at module level
show('def f(): from a import *')
# expect: SyntaxError 1 24 25 import * only allowed at module level
show('[i := 0 for i in x]')
# expect: SyntaxError 1 2 3 assignment expression cannot rebind comprehension iteration variable 'i'
show('def f(): [(yield) for x in y]')
# expect: SyntaxError 1 12 17 'yield' inside list comprehension
show('def f(): [x async for x in y]')
# expect: SyntaxError 1 10 30 asynchronous comprehension outside of an asynchronous function
show('f(a=1, a=2)')
# expect: SyntaxError 1 8 11 keyword argument repeated: a
show('*a = b')
# expect: SyntaxError 1 1 3 starred assignment target must be in a list or tuple
show('*a, *b = c')
# expect: SyntaxError 1 1 7 multiple starred expressions in assignment
show('x = *a')
# expect: SyntaxError 1 5 7 can't use starred expression here
show('__debug__ = 1')
# expect: SyntaxError 1 1 10 cannot assign to __debug__
show('try: pass\nexcept: pass\nexcept A: pass')
# expect: SyntaxError 2 1 13 default 'except:' must be last
show('match x:\n  case a: pass\n  case b: pass')
# expect: SyntaxError 2 8 9 name capture 'a' makes remaining patterns unreachable
show('match x:\n  case {1: a, 1.0: b}: pass')
# expect: SyntaxError 2 8 22 mapping pattern checks duplicate key (1.0)
show('x\nfrom __future__ import annotations')
# expect: SyntaxError 2 1 35 from __future__ imports must occur at the beginning of the file
show('from __future__ import braces')
# expect: SyntaxError 1 24 30 not a chance
