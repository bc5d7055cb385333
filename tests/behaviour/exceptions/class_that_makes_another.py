"""A class whose `__new__` gives an instance of another is called again, with that."""


class Odd(Exception):
    def __new__(kind, *values):
        return KeyError(*values)


try:
    raise Odd
except Exception as error:
    print(repr(error))
# expect: KeyError(KeyError())
