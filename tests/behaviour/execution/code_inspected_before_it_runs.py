# Looking into a code object, or running a part of it, does not tie it to any globals.
import types

TEXT = "def outer():\n    return (lambda: name)()\nresult = outer()"


def nested(code):
    return next(each for each in code.co_consts if isinstance(each, types.CodeType))


def run(code, name):
    names = {"name": name}
    exec(code, names)
    return names


code = compile(TEXT, "<text>", "exec")
nested(nested(code))
print(run(code, "first")["result"], run(code, "second")["result"])
# expect: first second
print(run(code, "third")["outer"].__code__ is nested(code))
# expect: True

code = compile(TEXT, "<text>", "exec")
part = types.FunctionType(nested(code), {"name": "part"})
print(part(), run(code, "whole")["result"], part())
# expect: part whole part

code = nested(compile(TEXT, "<text>", "exec"))
nested(code)
part.__code__ = code
print(part(), types.FunctionType(code, {"name": "other"})())
# expect: part other
