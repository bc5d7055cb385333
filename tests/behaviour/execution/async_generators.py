# Coroutines and asynchronous generators, driven by hand.
class Pause:
    def __await__(self):
        return (yield "paused")


async def numbers():
    try:
        for number in range(3):
            await Pause()
            received = yield number
            if received:
                print("received", received)
    finally:
        await Pause()
        print("cleaned up")


async def main():
    print([number async for number in numbers()])
    source = numbers()
    print(await anext(source), await source.asend("hello"))
    await source.aclose()
    print(await anext(source, "default"))
    source = numbers()
    await anext(source)
    try:
        await source.athrow(KeyError("thrown"))
    except KeyError as error:
        return error


coroutine = main()
pauses = 0
try:
    while coroutine.send(None) == "paused":
        pauses += 1
except StopIteration as stop:
    print(pauses, repr(stop.value))
try:
    coroutine.send(None)
except RuntimeError as error:
    print(error)

# expect: cleaned up
# expect: [0, 1, 2]
# expect: received hello
# expect: 0 1
# expect: cleaned up
# expect: default
# expect: cleaned up
# expect: 9 KeyError('thrown')
# expect: cannot reuse already awaited coroutine
