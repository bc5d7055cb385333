# `del` runs finalizers and clears weak references, as in a small program on CPython.
import gc
import weakref


class Noisy:
    def __init__(self, name):
        self.name = name

    def __del__(self):
        print("finalized", self.name)


first = Noisy("first")
alias = first
del first
print("still aliased")
del alias
print("after del")


def local():
    value = Noisy("local")
    reference = weakref.ref(value)
    del value
    return reference()


print(local())
cycle = Noisy("cycle")
cycle.itself = cycle
cycle = None
gc.collect()
print("after collect")


def guarded():
    try:
        yield
    finally:
        print("generator closed")


generator = guarded()
next(generator)
del generator
last = Noisy("at exit")
print("the end")

# expect: still aliased
# expect: finalized first
# expect: after del
# expect: finalized local
# expect: None
# expect: finalized cycle
# expect: after collect
# expect: generator closed
# expect: the end
# expect: finalized at exit
