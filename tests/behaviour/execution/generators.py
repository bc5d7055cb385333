# send, throw, close, delegation, and which exception a generator is handling.
import sys


def inner():
    try:
        received = yield 1
        yield received
    except KeyError:
        return "caught"
    finally:
        print("inner ends")


def outer():
    result = yield from inner()
    yield result
    yield from [7, 8]


generator = outer()
print(next(generator), generator.send("sent"), generator.throw(KeyError), list(generator), generator.gi_frame)
generator = outer()
next(generator)
generator.close()


def handling():
    yield repr(sys.exception())
    try:
        raise ValueError("own")
    except ValueError:
        yield repr(sys.exception())
        yield repr(sys.exception())
    yield repr(sys.exception())


generator = handling()
try:
    raise KeyError("caller's")
except KeyError:
    print(next(generator), next(generator), repr(sys.exception()))
print(*generator)


def stops():
    yield 1
    raise StopIteration


def itself():
    yield next(running)


running = itself()
for action in [lambda: list(stops()), lambda: next(running), lambda: inner().send(1)]:
    try:
        action()
    except Exception as error:
        print(repr(error))

# expect: inner ends
# expect: 1 sent caught [7, 8] None
# expect: inner ends
# expect: KeyError("caller's") ValueError('own') KeyError("caller's")
# expect: ValueError('own') None
# expect: RuntimeError('generator raised StopIteration')
# expect: ValueError('generator already executing')
# expect: TypeError("can't send non-None value to a just-started generator")
