import gc
import weakref


class Item:
    pass


def hand_out(items):
    while items:
        yield items.pop()


items = [Item(), Item()]
references = [weakref.ref(item) for item in items]
source = hand_out(items)
next(source)
gc.collect()
print([reference() is None for reference in references])  # expect: [False, True]
