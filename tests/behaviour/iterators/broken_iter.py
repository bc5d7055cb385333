# Where a sequence is needed, a broken __iter__ gets the operation's own message.
class Broken(list):
    def __iter__(self):
        return 1


items = Broken()
for action in [
    lambda: items.extend(items),
    lambda: [].extend(items),
    lambda: dict([items]),
    lambda: "".join(items),
    lambda: [].__setitem__(slice(None), items),
    lambda: bytes(items),
    lambda: bytearray().extend(items),
]:
    try:
        action()
    except TypeError as error:
        print(error)

# expect: Broken.__iter__() must return an iterator, not int
# expect: object is not iterable
# expect: can only join an iterable
# expect: must assign iterable to extended slice
# expect: cannot convert 'Broken' object to bytes
# expect: can't extend bytearray with Broken
