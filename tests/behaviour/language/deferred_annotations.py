# Annotations are evaluated when they are first asked for, in the scope where they were written.
def early(a: Later, /, *rest: *(int,), key: print("evaluated") = 0) -> Later: ...
class Later:
    alias = int
    field: alias
    if False:
        skipped: int
    for _ in "a":
        kept: str
    __private: float
    @staticmethod
    def make(size: alias) -> Later: ...
print(early.__annotations__, early.__annotations__ is early.__annotations__)
# expect: evaluated
# expect: {'a': <class '__main__.Later'>, 'rest': <class 'int'>, 'key': None, 'return': <class '__main__.Later'>} True
Later.alias = bytes
print(Later.__annotations__, Later.make.__annotations__, Later.make.__annotate__.__qualname__)
# expect: {'field': <class 'bytes'>, 'kept': <class 'str'>, '_Later__private': <class 'float'>} {'size': <class 'bytes'>, 'return': <class '__main__.Later'>} Later.make.__annotate__

def outer():
    def inner(value: local): ...
    try:
        inner.__annotations__
    except NameError as error:
        print(error)
    local = 1
    inner.__code__ = (lambda: 0).__code__
    return inner
print(outer().__annotations__)
# expect: cannot access free variable 'local' where it is not associated with a value in enclosing scope
# expect: {'value': 1}

first: int
print(__annotate__(1))
second: str
print(__annotate__(1))
# expect: {'first': <class 'int'>}
# expect: {'first': <class 'int'>, 'second': <class 'str'>}

class Echo(dict):
    def __missing__(self, name):
        return name
def unknown(value: Missing): ...
print(type(unknown)(unknown.__annotate__.__code__, Echo())(2))
try:
    unknown.__annotate__(3)
except NotImplementedError:
    print("only values")
# expect: {'value': 'Missing'}
# expect: only values

class Child(Later): ...
print(Child.__annotations__, Child.__annotate__)
Child.__annotate__ = lambda format: {"a": format}
print(Child.__annotations__)
Child.__annotations__ = {"b": 2}
print(Child.__annotations__, Child.__annotate__)
# expect: {} None
# expect: {'a': 1}
# expect: {'b': 2} None
# ruff: noqa: F821
