# Arguments, text, notes and chaining of exceptions.
import copy


def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__, error)


class Custom(ValueError):
    def __init__(self, amount):
        super().__init__("invalid")
        self.amount = amount


print(repr(ValueError()), repr(ValueError(1)), repr(ValueError(1, "a")), ValueError(1, "a"), KeyError(""))
# expect: ValueError() ValueError(1) ValueError(1, 'a') (1, 'a') ''
print(Custom(3).args, Custom(3).__reduce__()[1:], copy.copy(KeyError(1, 2)).args)
# expect: ('invalid',) (('invalid',), {'amount': 3}) (1, 2)
attempt(lambda: ValueError(code=1))  # expect: TypeError ValueError() takes no keyword arguments
error = ValueError("x")
error.args = [1, 2]
error.add_note("first")
print(error.args, error.__notes__, error.__suppress_context__)  # expect: (1, 2) ['first'] False
error.__cause__ = None
print(error.__suppress_context__)  # expect: True
attempt(lambda: error.add_note(1))  # expect: TypeError add_note() argument must be str, not int
attempt(lambda: setattr(error, "__context__", 1))
# expect: TypeError exception context must be None or derive from BaseException
attempt(lambda: error.with_traceback(1))  # expect: TypeError __traceback__ must be a traceback or None
attempt(lambda: delattr(error, "args"))  # expect: TypeError args may not be deleted
print(IOError is OSError, ExceptionGroup.__mro__[1:3])
# expect: True (<class 'BaseExceptionGroup'>, <class 'Exception'>)
