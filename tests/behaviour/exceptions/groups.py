# Exception groups split by class or predicate, and except* puts back what is not handled.
def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__, error)


def make_group():
    return ExceptionGroup("outer", [ValueError(1), ExceptionGroup("inner", [KeyError(2), ValueError(3)])])


print(make_group(), type(BaseExceptionGroup("", [ValueError()])).__name__)
# expect: outer (2 sub-exceptions) ExceptionGroup
print(make_group().split(KeyError)[0].exceptions, make_group().subgroup(OSError))
# expect: (ExceptionGroup('inner', [KeyError(2)]),) None
print(make_group().subgroup(lambda error: error.args == (1,)).exceptions)  # expect: (ValueError(1),)
attempt(lambda: ExceptionGroup("", []))  # expect: ValueError second argument (exceptions) must be a non-empty sequence
attempt(lambda: ExceptionGroup("", [KeyboardInterrupt()]))
# expect: TypeError Cannot nest BaseExceptions in an ExceptionGroup
attempt(lambda: make_group().split(1))
# expect: TypeError expected an exception type, a tuple of exception types, or a callable (other than a class)
try:
    try:
        raise make_group()
    except* KeyError:
        raise
    except* ValueError as matched:
        print(len(matched.exceptions))  # expect: 2
except ExceptionGroup as rest:
    print(repr(rest))  # expect: ExceptionGroup('outer', [ExceptionGroup('inner', [KeyError(2)])])
try:
    raise KeyError(1)
except* LookupError as wrapped:
    print(repr(wrapped))  # expect: ExceptionGroup('', (KeyError(1),))
