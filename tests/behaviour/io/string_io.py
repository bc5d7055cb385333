# StringIO widens as it is written, pads gaps, and never changes the string that it started from.
import copy
import io

start = "one\ntwo\n"
stream = io.StringIO(start)
print(stream.write("ONÉ"), repr(stream.read()), repr(start))  # expect: 3 '\ntwo\n' 'one\ntwo\n'
stream.seek(10)
stream.write("😀")
print(ascii(stream.getvalue()))  # expect: 'ON\xc9\ntwo\n\x00\x00\U0001f600'
print(stream.truncate(2), stream.getvalue() == "ON", stream.tell())  # expect: 2 True 11
stream.seek(4)
stream.write("!")
print(repr(copy.copy(stream).getvalue()))  # expect: 'ON\x00\x00!'

for newline in None, "", "\n", "\r", "\r\n":
    print(list(io.StringIO("a\nb\r\nc\r", newline)))
# expect: ['a\n', 'b\n', 'c\n']
# expect: ['a\n', 'b\r\n', 'c\r']
# expect: ['a\n', 'b\r\n', 'c\r']
# expect: ['a\r', 'b\r', '\r', 'c\r']
# expect: ['a\r\n', 'b\r\r\n', 'c\r']

try:
    stream.write(b"bytes")
except TypeError as error:
    print(error)  # expect: string argument expected, got 'bytes'
stream.close()
try:
    stream.read()
except ValueError as error:
    print(error)  # expect: I/O operation on closed file
