# A live view forbids a resize. One that was released or dropped does not.
import array
import io


def attempt(change):
    try:
        change()
        print("changed")
    except BufferError as error:
        print(error)


data, numbers, stream = bytearray(b"abcd"), array.array("b", b"abcd"), io.BytesIO(b"abcd")
views = [memoryview(data)[1:], memoryview(numbers), stream.getbuffer()]
changes = [lambda: data.pop(0), lambda: numbers.append(1), lambda: stream.write(b"x")]
for change in changes:
    attempt(change)
print(data, numbers, stream.getvalue())
views.clear()
for change in changes:
    attempt(change)

for _ in range(20):
    data.append(memoryview(data)[1:][0])
print(len(data), data.take_bytes(2), len(data))

# expect: Existing exports of data: object cannot be re-sized
# expect: cannot resize an array that is exporting buffers
# expect: Existing exports of data: object cannot be re-sized
# expect: bytearray(b'abcd') array('b', [97, 98, 99, 100]) b'abcd'
# expect: changed
# expect: changed
# expect: changed
# expect: 23 b'bc' 21
