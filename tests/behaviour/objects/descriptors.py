# Data descriptors, instance attributes, other descriptors and __getattr__, in their order of precedence.
class Data:
    def __get__(self, instance, owner):
        return "data"

    def __set__(self, instance, value):
        print("set", value)


class Lazy:
    def __get__(self, instance, owner):
        return "lazy"


class Thing:
    data = Data()
    lazy = Lazy()

    @property
    def broken(self):
        raise AttributeError("inside")

    @property
    def size(self):
        """How large."""
        return self._size

    @size.setter
    def size(self, value):
        self._size = value * 2

    @staticmethod
    def static(value):
        return value

    @classmethod
    def named(cls):
        return cls.__name__

    def __getattr__(self, name):
        return f"missing {name}"


thing = Thing()
thing.data = 1
vars(thing).update(data="own", lazy="own")
thing.size = 4
print(thing.data, thing.lazy, Thing.lazy, thing.broken, thing.other, thing.size, Thing.size.__doc__)
print(thing.static(1), Thing.static(2), thing.named(), Thing.named == thing.named)
try:
    del thing.size
except AttributeError as error:
    print(error)
print(list.append, [].append.__name__, type(len) is type([].append), type((1).__add__).__name__)

# expect: set 1
# expect: data own lazy missing broken missing other 8 How large.
# expect: 1 2 Thing True
# expect: property 'size' of 'Thing' object has no deleter
# expect: <method 'append' of 'list' objects> append True method-wrapper
