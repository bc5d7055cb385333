# Neither an operator nor an inherited accessor hands out the dict behind the `__dict__` of a class.
# fathom-only: CPython hands it out, and may then crash
class Thief:
    __eq__ = __or__ = __ror__ = lambda self, other: other


class Victim:
    def method(self):
        return "intact"


for stolen in (vars(Victim) | Thief(), vars(Victim).__ror__(Thief()), vars(Victim) == Thief()):
    stolen.clear()
print(Victim().method(), "method" in vars(Victim))  # expect: intact True


class Meta(Victim, type):
    pass


accessor = vars(Victim)["__dict__"]
print(type(accessor.__get__(Meta("Class", (), {}))).__name__)  # expect: mappingproxy
for action in (accessor.__delete__, lambda owner: accessor.__set__(owner, {})):
    try:
        action(Meta("Class", (), {}))
    except AttributeError as error:
        print(error)
# expect: This object has no __dict__
# expect: This object has no __dict__
