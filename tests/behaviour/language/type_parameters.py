# Type parameters and aliases have scopes of their own, and lazy bounds, defaults and values.
def pick[T: Bound, U: (int, str) = int, *Ts = *(bytes,), **P = ...](a: T = 1, *, b=2):
    return T, a, b
Bound = float
T, U, Ts, P = pick.__type_params__
print(pick(), T.__bound__, U.__constraints__, Ts.__default__, P.args, T.has_default(), T.__module__)
# expect: (T, 1, 2) <class 'float'> (<class 'int'>, <class 'str'>) <class 'bytes'> P.args False typing

type Tree[T] = T | list[Tree[T]]
class Holder:
    item = int
    type Item = item
    def method[__V: item](self, value: __V): ...
print(Tree.__value__, Tree[int], Holder.Item, Holder.Item.__value__, Holder.method.__annotations__)
# expect: T | list[__main__.Tree[T]] __main__.Tree[int] Holder.Item <class 'int'> {'value': __V}

class Box[T, *Rest](dict):
    kind = T
print(Box.__orig_bases__, Box.__type_params__, Box.kind, Box[int, str])
# expect: (<class 'dict'>, typing.Generic[T, typing.Unpack[Rest]]) (T, Rest) T __main__.Box[int, str]

for source in (
    "def f[T, T](): ...",
    "def f[T=int, U](): ...",
    "type A = (yield)",
    "def f[T]():\n nonlocal T",
    "class A[T]([(a := 1) for _ in ()]): ...",
):
    try:
        compile(source, "", "exec")
    except SyntaxError as error:
        print(error.msg)
# expect: duplicate type parameter 'T'
# expect: non-default type parameter 'U' follows default type parameter
# expect: yield expression cannot be used within a type alias
# expect: nonlocal binding not allowed for type parameter 'T'
# expect: assignment expression within a comprehension cannot be used within the definition of a generic

union = int | None | list[int] | int
print(union, type(union), union | "Name" != union, type(union)[int], isinstance(None, union))
# expect: int | None | list[int] <class 'typing.Union'> True <class 'int'> True
