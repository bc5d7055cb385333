# A generator is closed as soon as it is dropped.
import itertools
import types


def guarded(n):
    try:
        yield 1
        yield 2
        yield 3
    finally:
        print("closed", n)


for x in guarded("a"):
    break
print(1)


def f():
    for x in guarded("b"):
        for y in guarded("c"):
            return x


print(f())
print(next(guarded("d")))
print(any(x for x in guarded("e")))
g = guarded("f")
next(g)
g = guarded("g")
print(2)
next(g)
del g
print(3)
try:
    for x in guarded("h"):
        1 / 0
except ZeroDivisionError:
    print("z")
for i, x in enumerate(guarded("i")):
    break
print(4)
print(list(zip(range(1), guarded("j"))))
print(1 in guarded("k"))
print(list(itertools.islice(guarded("l"), 1)))
try:
    a, b = guarded("m")
except ValueError:
    print("v")
print(next(iter(guarded("n"))), next(filter(None, guarded("o")), 0), next(map(str, guarded("p"))))


def outer():
    try:
        for x in guarded("inner"):
            yield x
    finally:
        print("outer")


for x in outer():
    break
print(1)
g = outer()
next(g)
g = None
print(2)


def mid(s):
    try:
        for x in s:
            yield x
    finally:
        print("mid")


p = mid(mid(guarded("src")))
next(p)
del p
print(3)


def plain():
    for x in guarded("q"):
        yield x


next(plain())
print(4)


def yf():
    yield from plain()


g = yf()
next(g)
g = 0
print(5)


@types.coroutine
def y():
    yield


async def c():
    try:
        await y()
    finally:
        print("fin")


x = c()
x.send(None)
x = None
print("end")

# expect: closed a
# expect: 1
# expect: closed c
# expect: closed b
# expect: 1
# expect: closed d
# expect: 1
# expect: closed e
# expect: True
# expect: closed f
# expect: 2
# expect: closed g
# expect: 3
# expect: closed h
# expect: z
# expect: closed i
# expect: 4
# expect: closed j
# expect: [(0, 1)]
# expect: closed k
# expect: True
# expect: closed l
# expect: [1]
# expect: closed m
# expect: v
# expect: closed n
# expect: closed o
# expect: closed p
# expect: 1 1 1
# expect: closed inner
# expect: outer
# expect: 1
# expect: closed inner
# expect: outer
# expect: 2
# expect: mid
# expect: mid
# expect: closed src
# expect: 3
# expect: closed q
# expect: 4
# expect: closed q
# expect: 5
# expect: fin
# expect: end
