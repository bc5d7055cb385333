"""Generators, iterators, closures, decorators, itertools and functools."""
import functools
import itertools
import operator


def counted(function):
    @functools.wraps(function)
    def wrapper(*arguments, **options):
        wrapper.calls += 1
        return function(*arguments, **options)

    wrapper.calls = 0
    return wrapper


@counted
def blend(a, b, *, weight=2):
    return (a * weight + b) // (weight + 1)


def readings(count):
    value = 17
    while count > 0:
        value = value * 75 % 65537
        count -= 1
        yield value


def windows(items, size):
    window = ()
    for item in items:
        window = (*window[1 - size :], item)
        if len(window) == size:
            yield window


def peak():
    highest = 0
    while True:
        highest = max(highest, (yield highest))


class Countdown:
    def __init__(self, start):
        self.left = start

    def __iter__(self):
        return self

    def __next__(self):
        if self.left == 0:
            raise StopIteration
        self.left -= 1
        return self.left


def compose(*functions):
    return functools.reduce(lambda f, g: lambda x: g(f(x)), functions)


print(sum(blend(first, last, weight=len(middle)) for first, *middle, last in windows(readings(90000), 4)), blend.calls)
tracker = peak()
next(tracker)
print(sum(tracker.send(value) for value in readings(200000)), sum(sum(Countdown(n % 20)) for n in range(15000)))
pipeline = compose(abs, functools.partial(operator.mul, 3), lambda x: x % 1000, float, int)
print(sum(filter(lambda x: x % 2, map(pipeline, readings(120000)))))
print(sum(all(a != b for a, b in itertools.pairwise(word)) for word in itertools.product("abc", repeat=10)))
print(sum(any(p[i] == i for i in range(8)) for p in itertools.permutations(range(8))))
print(sum(sum(c) % 5 == 0 for c in itertools.combinations(range(36), 4)), max(itertools.accumulate(readings(200000), operator.xor)))
print(max(len(list(run)) for _, run in itertools.groupby(readings(100000), key=lambda x: x > 30000)))
mixed = itertools.chain.from_iterable(itertools.zip_longest(itertools.count(), itertools.cycle("ab"), itertools.repeat(1, 9)))
print(len(list(itertools.islice(mixed, 300000))), next(x for x in readings(10**6) if x == 17))
