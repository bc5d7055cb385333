# What is left is finalized breadth first from the main module.
class Noisy:
    def __init__(self, n):
        self.n = n

    def __del__(self):
        print("del", self.n)


def guarded(n):
    try:
        yield 1
        yield 2
        yield 3
    finally:
        print("closed", n)


b = Noisy("b")
a = Noisy("a")
items = [Noisy(1), Noisy(2)]
a.k = Noisy("k")
g = guarded("g")
next(g)
print("end")

# expect: end
# expect: del b
# expect: del a
# expect: closed g
# expect: del k
# expect: del 2
# expect: del 1
