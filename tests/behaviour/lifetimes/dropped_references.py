# Weak references are cleared after the finalizer, and one that died first calls nothing.
import weakref


class Noisy:
    def __init__(self, n):
        self.n = n

    def __del__(self):
        print("del", self.n)


class Thing:
    pass


o = Thing()
weakref.ref(o, lambda r: print("no"))
del o
o = Thing()
r = weakref.ref(o, lambda r: print("no"))
p = weakref.proxy(o)
print(weakref.getweakrefcount(o))
del r
print(weakref.getweakrefcount(o))
del o
o = Thing()
o.r = weakref.ref(o, lambda r: print("own"))
del o


def f():
    o = Thing()
    r = weakref.ref(o, lambda r: print("no"))


f()


def f():
    r = None
    o = Thing()
    r = weakref.ref(o, lambda r: print("yes"))


f()
print("end")


class T:
    def __init__(self, n, p=None):
        self.n = n
        self.c = []
        self.p = weakref.ref(p) if p else None
        if p:
            p.c.append(self)

    def __del__(self):
        print("del", self.n, self.p and self.p() is None)


r = T("r")
a = T("a", r)
T("b", r)
T("c", a)
del a
print(1)
del r
print(2)


class Thing:
    pass


def f():
    o = Thing()
    fin = weakref.finalize(o, print, "fin")
    print(fin.alive)
    return fin


x = f()
print(x.alive)
keep = Thing()
weakref.finalize(keep, print, "at exit")
a = Noisy("a")
r = weakref.ref(a, lambda r: print("cb1", r()))
r2 = weakref.ref(a, lambda r: print("cb2"))
a.child = Noisy("child")
a = 0
print("end")

# expect: 2
# expect: 1
# expect: own
# expect: yes
# expect: end
# expect: 1
# expect: del r None
# expect: del b True
# expect: del a True
# expect: del c True
# expect: 2
# expect: True
# expect: fin
# expect: False
# expect: del a
# expect: cb2
# expect: cb1 None
# expect: del child
# expect: end
# expect: at exit
# ruff: noqa: F841
