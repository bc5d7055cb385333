# StopIteration becomes a RuntimeError only once the body has begun.
def numbers():
    yield 1


async def nothing():
    pass


begun = numbers()
next(begun)
for each in numbers(), nothing(), begun:
    try:
        each.throw(StopIteration(1))
    except Exception as error:
        print(repr(error))
# expect: StopIteration(1)
# expect: StopIteration(1)
# expect: RuntimeError('generator raised StopIteration')


# It ends a `yield from` of a plain iterator, and a returned value has no context.
def relay():
    return (yield from iter([1, 2]))


relayed = relay()
next(relayed)
try:
    raise KeyError
except KeyError:
    try:
        relayed.throw(StopIteration(5))
    except StopIteration as stop:
        print(repr(stop), stop.__context__)  # expect: StopIteration(5) None
