# `await`, `async for` and `async with`, driven by hand.
log = []


class Pause:
    def __await__(self):
        return (yield "paused")


class Context:
    async def __aenter__(self):
        return await Pause()

    async def __aexit__(self, kind, error, traceback):
        log.append(kind)
        await Pause()
        return True


async def count(limit):
    for number in range(limit):
        await Pause()
        yield number


async def main():
    async with Context() as entered:
        raise KeyError
    async for number in count(5):
        if number == 1:
            break
    else:
        raise AssertionError
    nested = [[n async for n in count(m)] for m in range(3)]
    lazy = (await Pause() + n async for n in count(2))
    async with Context():
        return entered, number, nested, {n async for n in lazy}


coroutine = main()
coroutine.send(None)
try:
    while True:
        coroutine.send(10)
except StopIteration as stop:
    print(stop.value, log)  # expect: (10, 1, [[], [0], [0, 1]], {10, 11}) [<class 'KeyError'>, None]
