# What lies in a cycle waits for gc.collect(), which counts it.
import gc
import weakref


class Noisy:
    def __init__(self, n):
        self.n = n

    def __del__(self):
        print("del", self.n)


gc.collect()
a = Noisy("a")
b = Noisy("b")
a.o = b
b.o = a
del a, b
print("before")
print(gc.collect())
print("after", gc.collect())

a = Noisy("a")
b = Noisy("b")
a.o = b
b.o = a
b.o = None
del a
print(1)
del b
print(2)
a = Noisy("self")
a.me = a
a.k = Noisy("kid")
r = weakref.ref(a)
del a
print(r() is None)
gc.collect()
print(r())
a = Noisy("m")
a.cb = a.__init__
del a
print("wait")
print(gc.collect())

pool = []


class C:
    def __del__(self):
        print("back")
        pool.append(self)


c = C()
c.k = Noisy("kid")
del c
print(len(pool), gc.is_finalized(pool[0]))
pool.clear()
print("end")

# expect: before
# expect: del a
# expect: del b
# expect: 2
# expect: after 0
# expect: del a
# expect: 1
# expect: del b
# expect: 2
# expect: False
# expect: del self
# expect: del kid
# expect: None
# expect: wait
# expect: del m
# expect: 2
# expect: back
# expect: 1 True
# expect: del kid
# expect: end
