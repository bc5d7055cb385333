# A comprehension is part of the function around it, whose variables are local to it too.
# ruff: noqa: F821
def in_element(a):
    del a
    return [a for _ in "x"]


def in_iterable(a):
    del a
    return [b for b in a]


for function in (in_element, in_iterable):
    try:
        function(1)
    except NameError as error:
        print(type(error).__name__, str(error)[:31])
# expect: UnboundLocalError cannot access local variable 'a
# expect: UnboundLocalError cannot access local variable 'a
