# A raw stream that defines one method gets all the others, and may be as slow or as wrong as it likes.
import io


class Trickle(io.RawIOBase):
    def __init__(self, data=b""):
        self.data = bytearray(data)

    def readable(self):
        return True

    writable = readable

    def readinto(self, room):
        count = min(2, len(room), len(self.data))
        room[:count] = self.data[:count]
        del self.data[:count]
        return count

    def write(self, data):
        self.data += data[:2]
        return len(data[:2])


print(list(Trickle(b"abc\nd")))  # expect: [b'abc\n', b'd']
reader = io.BufferedReader(Trickle(b"abcdef\ngh"))
print(reader.read(3), reader.read1(), reader.readline(), reader.read())  # expect: b'abc' b'd' b'ef\n' b'gh'

raw = Trickle()
with io.BufferedWriter(raw) as writer:
    print(writer.write(b"hello"), bytes(raw.data))  # expect: 5 b''
print(bytes(raw.data), raw.closed)  # expect: b'hello' True

liar = Trickle()
liar.readinto = lambda room: 1000
try:
    io.BufferedReader(liar, 8).read(1)
except OSError as error:
    print(error)  # expect: raw readinto() returned invalid length 1000 (should have been between 0 and 8)


class Failing(Trickle):
    def flush(self):
        raise KeyError("flush")


failing = Failing()
try:
    failing.close()
except KeyError:
    print(failing.closed)  # expect: True
