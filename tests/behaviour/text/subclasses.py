# Instances of subclasses keep their attributes, and methods give the built-in class.
class Name(str):
    def __new__(cls, text, language):
        self = super().__new__(cls, text)
        self.language = language
        return self


class Tagged(str):
    __slots__ = ("tag",)


class Packet(bytes):
    pass


class Queue(bytearray):
    pass


name = Name("Zoë", "fr")
print(name, name.language, name == "Zoë", {"Zoë": 1}[name], name.__getnewargs__())  # expect: Zoë fr True 1 ('Zoë',)
print({type(result).__name__ for result in (name[:], name + "", name * 1, name.strip(), str(name), "".join([name]))})
# expect: {'str'}
tagged = Tagged("text")
tagged.tag = [1]
print(tagged, tagged.tag)  # expect: text [1]
packet = Packet(b"ab")
packet.port = 80
print(packet, packet.port, type(bytes(packet)).__name__, type(Packet.fromhex("61")).__name__, Queue(b"a"))
# expect: b'ab' 80 bytes Packet Queue(b'a')
