# compile(), eval() and exec(): their modes, namespaces and arguments.
import codeop

exec(compile("1 + 1", "<test>", "single"))  # expect: 2
assert codeop.compile_command("if x:\n  pass") is None
assert codeop.compile_command("x = (1,") is None
assert codeop.compile_command("if x:\n  pass\n") is not None

outer, inner = {}, {}
exec("global a\na = 1\nb = 2", outer, inner)
assert (sorted(outer), inner) == (["__builtins__", "a"], {"b": 2})
assert (lambda local: eval("local + 1"))(1) == 2

exec(compile("'doc'\nassert False\nx = __debug__", "<test>", "exec", optimize=2), outer)
assert outer["x"] is False and "__doc__" not in outer

for attempt in (
    lambda: eval(1),
    lambda: exec("", []),
    lambda: compile("", "<test>", "run"),
    lambda: compile("a\nb", "<test>", "single"),
    lambda: eval("x = 1"),
):
    try:
        attempt()
    except (TypeError, ValueError, SyntaxError) as error:
        print(error)
# expect: eval() arg 1 must be a string, bytes or code object
# expect: exec() globals must be a dict or a frozendict, not list
# expect: compile() mode must be 'exec', 'eval' or 'single'
# expect: multiple statements found while compiling a single statement (<test>, line 1)
# expect: invalid syntax (<string>, line 1)
