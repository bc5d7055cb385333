# Metaclasses, the hooks of class creation, the MRO, and changing a class afterwards.
class Meta(type):
    @classmethod
    def __prepare__(cls, name, bases, **options):
        return {"options": options}

    def __new__(cls, name, bases, names, **options):
        return super().__new__(cls, name, bases, names, **options)

    def __call__(cls, *arguments):
        return "made", super().__call__(*arguments)


class Named:
    def __set_name__(self, owner, name):
        print("named", owner.__name__, name)


class Root(metaclass=Meta):
    def __init_subclass__(cls, colour=None):
        print("subclass", cls.__name__, colour)

    def who(self):
        return ["Root"]


class Left(Root, colour="red"):
    field = Named()

    def who(self):
        return ["Left", *super().who()]


class Right(Root):
    def who(self):
        return ["Right", *super().who()]


class Both(Left, Right):
    pass


print(Left.options, Both()[0], Both()[1].who(), [each.__name__ for each in Root.__subclasses__()])
instance = Both()[1]
Both.__bases__ = (Right, Left)
print(instance.who())
instance.kept = 1
instance.__class__ = Left
print(instance.who(), instance.kept)
for bases in [(Root, Left), (Left, Left), (bool,), (Root, type("Other", (type,), {})("Odd", (), {}))]:
    try:
        Meta("Bad", bases, {})
    except TypeError as error:
        print(str(error).replace("\n", " "))

# expect: named Left field
# expect: subclass Left red
# expect: subclass Right None
# expect: subclass Both None
# expect: {'colour': 'red'} made ['Left', 'Right', 'Root'] ['Left', 'Right']
# expect: ['Right', 'Left', 'Root']
# expect: ['Left', 'Root'] 1
# expect: Cannot create a consistent method resolution order (MRO) for bases Root, Left
# expect: duplicate base class Left
# expect: type 'bool' is not an acceptable base type
# expect: metaclass conflict: the metaclass of a derived class must be a (non-strict) subclass of the metaclasses of all its bases
