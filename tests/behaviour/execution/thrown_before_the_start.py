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
