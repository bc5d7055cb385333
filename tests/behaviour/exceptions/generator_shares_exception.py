"""A generator goes on handling an exception that its caller was handling too."""

import sys


def catcher():
    try:
        yield
    except Exception:
        yield sys.exception()
        yield sys.exception()
    yield sys.exception()


generator = catcher()
next(generator)
try:
    raise ValueError("shared")
except ValueError as error:
    print(generator.throw(error))  # expect: shared
print(next(generator), next(generator))  # expect: shared None


class Unmakeable(Exception):
    def __init__(self):
        raise KeyError("instead")


generator = catcher()
next(generator)
print(repr(generator.throw(Unmakeable)))  # expect: KeyError('instead')
