# A report marks the heart of an expression, leaves out the middle of a long one, and counts wide characters twice.
import io
import sys


def fail(*arguments):
    raise ValueError


def long_call():
    return 1 + fail(
        1,
        2,
        3,
        4,
    )


def split_sum():
    return ("a"
            + 1)


def wide():
    return "日本" + {}["語"]


def plain_call():
    _ = fail()


for function in long_call, split_sum, wide, plain_call:
    sys.stderr = io.StringIO()
    try:
        function()
    except Exception as error:
        sys.excepthook(type(error), error.with_traceback(error.__traceback__.tb_next), None)
    for line in sys.stderr.getvalue().splitlines():
        if line.startswith("    "):
            print("|" + line)


# expect: |    return 1 + fail(
# expect: |               ~~~~^
# expect: |        1,
# expect: |        ^^
# expect: |    ...<2 lines>...
# expect: |        4,
# expect: |        ^^
# expect: |    )
# expect: |    ^
# expect: |    raise ValueError
# expect: |    return ("a"
# expect: |            ~~~
# expect: |            + 1)
# expect: |            ^~~
# expect: |    return "日本" + {}["語"]
# expect: |                    ~~^^^^^^
# expect: |    _ = fail()
# expect: |    raise ValueError
