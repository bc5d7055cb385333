# Weak references and proxies do not keep their referent alive.
import gc
import weakref


class Items(list):
    pass


def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__, error)


items = Items([1, 2])
deaths = []
reference = weakref.ref(items, deaths.append)
proxy = weakref.proxy(items)
print(weakref.ref(items) is weakref.ref(items), reference(), weakref.getweakrefcount(items) >= 2)
# expect: True [1, 2] True
proxy.append(3)
print(proxy, len(proxy), proxy[0], proxy + [4], 2 in proxy, isinstance(proxy, Items))
# expect: [1, 2, 3] 3 1 [1, 2, 3, 4] True True
del items
gc.collect()
print(reference(), deaths == [reference])  # expect: None True
attempt(lambda: len(proxy))  # expect: ReferenceError weakly-referenced object no longer exists
attempt(lambda: hash(reference))  # expect: TypeError weak object has gone away
attempt(lambda: weakref.ref(1))  # expect: TypeError cannot create weak reference to 'int' object
