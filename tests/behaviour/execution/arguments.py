# How arguments meet parameters, and the message for each way in which they do not.
def target(a, b=2, /, c=3, *, d, e=5):
    return a, b, c, d, e


def gather(a, /, *rest, **named):
    return a, rest, named


def three(a, b, c):
    return a, b, c


for source in [
    "target(1, d=4)",
    "target(*[1, 2], **{'c': 0, 'd': 4})",
    "gather(1, 2, 3, a=4)",
    "target(1)",
    "target(d=1)",
    "target(1, 2, 3, 4, d=1)",
    "target(1, 2, 3, c=3, d=4)",
    "target(a=1, b=2, d=4)",
    "target(1, z=1)",
    "three()",
    "three(1)",
    "three(1, 2, 3, 4)",
    "three(*1)",
    "three(**1)",
    "three(a=1, **{'a': 2})",
    "three(**{1: 2})",
    "len(1, 2)",
    "[].insert(1)",
    "'a'.split(nope=1)",
    "object(1)",
    "len([])()",
]:
    try:
        print(eval(source))
    except TypeError as error:
        print(error)

# expect: (1, 2, 3, 4, 5)
# expect: (1, 2, 0, 4, 5)
# expect: (1, (2, 3), {'a': 4})
# expect: target() missing 1 required keyword-only argument: 'd'
# expect: target() missing 1 required positional argument: 'a'
# expect: target() takes from 1 to 3 positional arguments but 4 positional arguments (and 1 keyword-only argument) were given
# expect: target() got multiple values for argument 'c'
# expect: target() got some positional-only arguments passed as keyword arguments: 'a, b'
# expect: target() got an unexpected keyword argument 'z'
# expect: three() missing 3 required positional arguments: 'a', 'b', and 'c'
# expect: three() missing 2 required positional arguments: 'b' and 'c'
# expect: three() takes 3 positional arguments but 4 were given
# expect: Value after * must be an iterable, not int
# expect: Value after ** must be a mapping, not int
# expect: __main__.three() got multiple values for keyword argument 'a'
# expect: keywords must be strings
# expect: len() takes exactly one argument (2 given)
# expect: insert expected 2 arguments, got 1
# expect: split() got an unexpected keyword argument 'nope'
# expect: object() takes no arguments
# expect: 'int' object is not callable
