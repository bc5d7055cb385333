# The default sys.excepthook: source lines, carets, chains, groups, repeats and suggestions.
import io
import sys


def show(action):
    try:
        action()
    except BaseException as error:
        error.__traceback__ = error.__traceback__.tb_next
        sys.stderr = report = io.StringIO()
        sys.__excepthook__(type(error), error, error.__traceback__)
        sys.stderr = sys.__stderr__
    for line in report.getvalue().splitlines():
        # Line numbers and paths would change with this file.
        before, found, after = line.partition('File "')
        print(f"[{before}{found[:4]}{after.rpartition(',')[2]}]")


def divide(values):
    return 1 + values[0] // 0


def descend(depth):
    return descend(depth - 1) if depth else [{}[key] for key in "é"]


def chain():
    try:
        divide([1])
    except ZeroDivisionError as cause:
        error = ValueError("wrapped")
        error.add_note("a note")
        raise error from cause


def group():
    raise ExceptionGroup("outer", [KeyError(1), ExceptionGroup("inner", [OSError()])])


def misspell():
    [].apend(1)


def bad_syntax():
    raise SyntaxError("odd", ("file", 1, 7, "  a = b + c\n", 1, 10))


show(chain)
# expect: [Traceback (most recent call last):]
# expect: [  File in chain]
# expect: [    divide([1])]
# expect: [    ~~~~~~^^^^^]
# expect: [  File in divide]
# expect: [    return 1 + values[0] // 0]
# expect: [               ~~~~~~~~~~^^~~]
# expect: [ZeroDivisionError: division by zero]
# expect: []
# expect: [The above exception was the direct cause of the following exception:]
# expect: []
# expect: [Traceback (most recent call last):]
# expect: [  File in chain]
# expect: [    raise error from cause]
# expect: [ValueError: wrapped]
# expect: [a note]
show(lambda: descend(6))
# expect: [Traceback (most recent call last):]
# expect: [  File in <lambda>]
# expect: [    show(lambda: descend(6))]
# expect: [                 ~~~~~~~^^^]
# expect: [  File in descend]
# expect: [    return descend(depth - 1) if depth else [{}[key] for key in "é"]]
# expect: [           ~~~~~~~^^^^^^^^^^^]
# expect: [  File in descend]
# expect: [    return descend(depth - 1) if depth else [{}[key] for key in "é"]]
# expect: [           ~~~~~~~^^^^^^^^^^^]
# expect: [  File in descend]
# expect: [    return descend(depth - 1) if depth else [{}[key] for key in "é"]]
# expect: [           ~~~~~~~^^^^^^^^^^^]
# expect: [  [Previous line repeated 4 more times]]
# expect: [KeyError: 'é']
show(group)
# expect: [  + Exception Group Traceback (most recent call last):]
# expect: [  |   File in group]
# expect: [  |     raise ExceptionGroup("outer", [KeyError(1), ExceptionGroup("inner", [OSError()])])]
# expect: [  | ExceptionGroup: outer (2 sub-exceptions)]
# expect: [  +-+---------------- 1 ----------------]
# expect: [    | KeyError: 1]
# expect: [    +---------------- 2 ----------------]
# expect: [    | ExceptionGroup: inner (1 sub-exception)]
# expect: [    +-+---------------- 1 ----------------]
# expect: [      | OSError]
# expect: [      +------------------------------------]
show(misspell)
# expect: [Traceback (most recent call last):]
# expect: [  File in misspell]
# expect: [    [].apend(1)]
# expect: [    ^^^^^^^^]
# expect: [AttributeError: 'list' object has no attribute 'apend'. Did you mean '.append' instead of '.apend'?]
show(bad_syntax)
# expect: [Traceback (most recent call last):]
# expect: [  File in bad_syntax]
# expect: [    raise SyntaxError("odd", ("file", 1, 7, "  a = b + c\n", 1, 10))]
# expect: [  File line 1]
# expect: [    a = b + c]
# expect: [        ^^^]
# expect: [SyntaxError: odd]
