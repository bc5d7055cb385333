# A class has no order of bases while mro() runs, nor afterwards if that fails.
import typing


class Meta(type):
    def mro(cls):
        global kept
        kept = cls
        print(cls.__mro__, issubclass(cls, int))  # expect: None True
        try:
            typing._get_protocol_attrs(cls)
        except TypeError as error:
            print(error)  # expect: 'NoneType' object is not subscriptable
        raise KeyError


try:
    class Failed(int, metaclass=Meta):
        pass
except KeyError:
    print(kept.__mro__)  # expect: None
