# Streams hand out bytes without copying them, and seek within what they have read ahead. Neither may show.
import io
import tempfile

initial = b"abc"
stream = io.BytesIO(initial)
first = stream.getvalue()
stream.write(b"X")
second = stream.getvalue()
with stream.getbuffer() as view:
    third = stream.getvalue()
    view[1] = 89
stream.truncate(2)
print(initial, first, second, third, stream.getvalue())  # expect: b'abc' b'abc' b'Xbc' b'Xbc' b'XY'

with tempfile.TemporaryFile() as file:
    file.write(b"0123456789" * 2000)
    file.seek(10)
    print(file.read(2), file.seek(15), file.read(1), file.seek(-4, 1), file.read(1), file.tell())  # expect: b'01' 15 b'5' 12 b'2' 13
    print(file.seek(9), file.read(1), file.seek(19999), file.read())  # expect: 9 b'9' 19999 b'9'
    file.seek(0)
    file.read(3)
    file.write(b"ab")
    print(file.read(1), file.seek(2), file.read(4))  # expect: b'5' 2 b'2ab5'
