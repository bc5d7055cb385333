# Syntax trees as objects: from compile(), and back into it.
import ast

print(ast.dump(ast.parse("x = -f(1, k='a')[0]").body[0].value.operand.value))  # expect: Call(func=Name(id='f'), args=[Constant(value=1)], keywords=[keyword(arg='k', value=Constant(value='a'))])
call = ast.parse("y = [\n  f(\u00e9)]").body[0].value.elts[0]
print(call.lineno, call.col_offset, call.end_lineno, call.end_col_offset)  # expect: 2 2 2 7
print(ast.BinOp._fields, ast.BinOp.__bases__, ast.Return().value)  # expect: ('left', 'op', 'right') (<class 'ast.expr'>,) None
assert ast.literal_eval("{'a': [1, 2.5, (None, b'')]}") == {"a": [1, 2.5, (None, b"")]}

tree = ast.parse("6 + 7", mode="eval")
tree.body.op = ast.Mult()
tree.body.left.value = 1 << 70
assert eval(compile(tree, "<tree>", "eval")) == 7 << 70


def refuse(node):
    try:
        compile(ast.fix_missing_locations(ast.Expression(node)), "<tree>", "eval")
    except (TypeError, ValueError) as error:
        print(type(error).__name__, error)


one = ast.Constant(1)
incomplete = ast.BinOp(one, ast.Add(), one)
del incomplete.right
refuse(incomplete)  # expect: TypeError required field "right" missing from BinOp
refuse(ast.BoolOp(ast.Or(), [one]))  # expect: ValueError BoolOp with less than 2 values
refuse(ast.Name("x", ast.Store()))  # expect: ValueError expression must have Load context but has Store instead
refuse(ast.List([None], ast.Load()))  # expect: ValueError None disallowed in expression list
refuse(ast.Constant([]))  # expect: TypeError got an invalid type in Constant: list
refuse(ast.Dict([one], []))  # expect: ValueError Dict doesn't have the same number of keys as values

tree = ast.parse("-x", mode="eval")
tree.body.operand = tree.body
try:
    compile(tree, "<tree>", "eval")
except RecursionError:
    print("a cycle is refused")  # expect: a cycle is refused
