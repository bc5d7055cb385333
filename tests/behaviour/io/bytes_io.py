# BytesIO reads, writes and seeks like a file, and shares its bytes through getbuffer().
import io

stream = io.BytesIO(b"ab\ncd\ne")
print(stream.readline(), stream.readline(1), list(stream))  # expect: b'ab\n' b'c' [b'd\n', b'e']
print(stream.seek(-100, 1), stream.seek(2, 2), stream.write(b"!"))  # expect: 0 9 1
with stream.getbuffer() as view:
    view[0] = ord("A")
print(stream.getvalue())  # expect: b'Ab\ncd\ne\x00\x00!'

room = bytearray(4)
stream.seek(0)
print(stream.readinto(room), room)  # expect: 4 bytearray(b'Ab\nc')
try:
    stream.fileno()
except io.UnsupportedOperation as error:
    print(repr(error), isinstance(error, ValueError))  # expect: UnsupportedOperation('fileno') True
