# Frame and traceback objects, which exist only once asked for.
import sys


def where():
    frame = sys._getframe(1)
    return frame.f_code.co_name, frame.f_lineno, sorted(frame.f_locals)


def caller(first):
    second = 2  # noqa: F841
    return where(), sys._getframe()


seen, frame = caller(1)
print(seen, frame.f_locals["second"], frame.f_back is sys._getframe(), frame.f_globals is globals())


def descend(depth):
    if depth == 0:
        raise ValueError
    descend(depth - 1)


try:
    descend(3)
except ValueError as error:
    entry = error.__traceback__
    print(entry.tb_frame is sys._getframe())
    while entry:
        print(entry.tb_frame.f_code.co_name, entry.tb_lineno)
        entry = entry.tb_next

# expect: ('caller', 12, ['first', 'second']) 2 True True
# expect: True
# expect: <module> 26
# expect: descend 22
# expect: descend 22
# expect: descend 22
# expect: descend 21
