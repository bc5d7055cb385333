# Nodes fill in what may be left out, and refuse what they do not know.
import _ast as ast

name = ast.Name("x")
print(ast.Call(name), name.__replace__(id="y"), ast.Return().value)
print(ast.keyword._field_types)
for make in ast.BinOp, lambda: ast.Name("x", size=1):
    try:
        make()
    except TypeError as error:
        print(error)
print(compile("'doc'\n__debug__", "<test>", "exec", ast.PyCF_OPTIMIZED_AST, optimize=2).body)


# expect: Call(func=Name(id='x', ctx=Load()), args=[], keywords=[]) Name(id='y', ctx=Load()) None
# expect: {'arg': str | None, 'value': <class 'ast.expr'>}
# expect: ast.BinOp.__init__ missing 3 required positional arguments: 'left', 'op', and 'right'
# expect: ast.Name.__init__ got an unexpected keyword argument 'size'
# expect: [Expr(value=Constant(value=False, kind=None))]
