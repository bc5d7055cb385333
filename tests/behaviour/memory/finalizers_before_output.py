# An object that is dropped without `del` is still finalized before the program next prints.
import weakref


class Noisy:
    def __init__(self, name):
        self.name = name

    def __del__(self):
        print("finalized", self.name)


def use():
    local = Noisy("local")
    print("using", local.name)


value = Noisy("rebound")
value = None
print("after rebinding")
use()
print("after the call")
Noisy("temporary")
print("after the statement")
items = [Noisy("item")]
items.clear()
print("after clearing")
target = set()
reference = weakref.ref(target)
target = None
print(reference())

# expect: finalized rebound
# expect: after rebinding
# expect: using local
# expect: finalized local
# expect: after the call
# expect: finalized temporary
# expect: after the statement
# expect: finalized item
# expect: after clearing
# expect: None
