import sys


def handled():
    return repr(sys.exception())


def inner():
    try:
        raise KeyError(1)
    except KeyError:
        yield handled()
    sent = yield handled()
    return sent


def outer():
    try:
        raise ValueError(2)
    except ValueError:
        result = yield from inner()
    yield f"{result} {handled()}"


# Each sees the innermost exception, however it is resumed.
print(list(outer()))  # expect: ['KeyError(1)', 'ValueError(2)', 'None None']
try:
    raise OSError(3)
except OSError:
    print(max(outer()), handled())  # expect: ValueError(2) OSError(3)
    print(min(outer(), key=lambda _: handled() != "OSError(3)"))  # expect: KeyError(1)
source = outer()
print(any(source), handled(), next(source), source.send(4))  # expect: True None ValueError(2) 4 None

# Draining may stop anywhere in a chain, which then goes on.
source = outer()
print("ValueError(2)" in source, source.gi_yieldfrom.gi_running, [*source])  # expect: True False ['None None']


def watch_closing():
    try:
        yield
    except GeneratorExit as error:
        print(repr(error.__context__))


source = watch_closing()
next(source)
try:
    raise OSError(5)
except OSError:
    source.close()  # expect: OSError(5)


class Watcher:
    def __radd__(self, total):
        print(source.gi_running, handled())
        return total


def terms():
    try:
        raise KeyError(6)
    except KeyError:
        yield from (1, Watcher(), 2**62, 2**62)


# The consumer's own calls find the generator suspended.
source = terms()
print(sum(source))
# expect: False None
# expect: 9223372036854775809


def report():
    yield (yield from source)


# A delegate that has been closed behind its back raises StopIteration as it is, which is a return.
source = inner()
reporter = report()
next(reporter)
source.close()
print(reporter.throw(StopIteration(7)))  # expect: 7
