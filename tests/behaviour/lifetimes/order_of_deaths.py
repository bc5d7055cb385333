# Objects die when, and in the order in which, they would with reference counts.
class Noisy:
    def __init__(self, n):
        self.n = n

    def __del__(self):
        print("del", self.n)


def f():
    a = Noisy(1)
    b = Noisy(2)
    c = Noisy(3)


f()
print("x")
for mk in list, tuple:
    x = mk([Noisy(1), Noisy(2), Noisy(3)])
    del x
    print("-")
x = {1: Noisy(1), 2: Noisy(2)}
x.clear()
x = [Noisy(1), Noisy(2)]
x.clear()
x = [Noisy(1), Noisy(2), Noisy(3)]
del x[:2]
x = Noisy(0)
x.a = Noisy(1)
x.b = Noisy(2)
del x


def g(*a):
    pass


g(Noisy(1), Noisy(2))
print(Noisy(1) is Noisy(2))


class P:
    def __init__(self):
        self.c = Noisy("c")
        self.d = Noisy("d")

    def __del__(self):
        print("p1")
        del self.d
        print("p2")
        Noisy("tmp")
        print("p3")


P()
print("end")


class C(Noisy):
    def __enter__(self):
        return self

    def __exit__(self, *a):
        print("exit")


with C(1):
    print("in")
print("out")
with C(2) as c:
    pass
print("kept")
c = 0
if Noisy(3):
    print("if")
print(Noisy(4).n)
[Noisy(i) for i in (5, 6)]
sorted([1, 2], key=lambda x: Noisy(x).n)
print(f"{Noisy(7).n}")


def k(a, b=None, **kw):
    del a
    print("in k")


k(Noisy(8))
k(a=Noisy(9), z=Noisy(10))

# expect: del 3
# expect: del 2
# expect: del 1
# expect: x
# expect: del 3
# expect: del 2
# expect: del 1
# expect: -
# expect: del 3
# expect: del 2
# expect: del 1
# expect: -
# expect: del 1
# expect: del 2
# expect: del 2
# expect: del 1
# expect: del 2
# expect: del 1
# expect: del 3
# expect: del 0
# expect: del 1
# expect: del 2
# expect: del 2
# expect: del 1
# expect: del 2
# expect: del 1
# expect: False
# expect: p1
# expect: del d
# expect: p2
# expect: del tmp
# expect: p3
# expect: del c
# expect: end
# expect: in
# expect: exit
# expect: del 1
# expect: out
# expect: exit
# expect: kept
# expect: del 2
# expect: del 3
# expect: if
# expect: del 4
# expect: 4
# expect: del 6
# expect: del 5
# expect: del 1
# expect: del 2
# expect: del 7
# expect: 7
# expect: del 8
# expect: in k
# expect: del 9
# expect: in k
# expect: del 10
# ruff: noqa: F841
