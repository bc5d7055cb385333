# While `__bases__` is being replaced, an mro() can still use the old base, and change it.
import gc

is_meddling = False


class Meta(type):
    def mro(cls):
        if is_meddling:
            for _ in range(3):
                Child.side
            for number in range(100):
                setattr(Old, f"name{number}", number)
            gc.collect()
            junk = [bytearray(b"@" * size) for size in range(100, 900, 8) for _ in range(3)]
            print(Child.side, len(junk))  # expect: old 300
        return type.mro(cls)


class Old(metaclass=Meta):
    side = "old"


class New(metaclass=Meta):
    side = "new"


class Child(Old):
    pass


is_meddling = True
Child.__bases__ = (New,)
print(Child.side, Old.__subclasses__(), len(New.__subclasses__()))  # expect: new [] 1
is_meddling = False
Child.__bases__ = (New,)
Child.side = "child"
print(Child.side, len(New.__subclasses__()))  # expect: child 1
