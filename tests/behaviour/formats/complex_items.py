# array and struct hold complex numbers and half floats, and csv can tell None from an empty string.
import csv
import io
import pickle
import struct
from array import array


def attempt(action):
    try:
        return action()
    except Exception as error:
        return f"{type(error).__name__}: {error}"


numbers = array("Zd", [1j, 2, 3 + 4j])
numbers.byteswap()
print(struct.unpack(">3Zd", numbers))  # expect: (1j, (2+0j), (3+4j))
numbers.byteswap()
print(numbers[::-2], pickle.loads(pickle.dumps(numbers)) == numbers)  # expect: array('Zd', [(3+4j), 1j]) True
print(array("e", [0.1]), array("w", "hi"), struct.calcsize("bZf"))
# expect: array('e', [0.0999755859375]) array('w', 'hi') 12
with memoryview(numbers):
    print(attempt(numbers.clear))  # expect: BufferError: cannot resize an array that is exporting buffers
print(attempt(lambda: struct.pack("B", 256)))  # expect: error: 'B' format requires 0 <= number <= 255

csv.writer(text := io.StringIO(), quoting=csv.QUOTE_STRINGS).writerow([None, "", 1])
print(list(csv.reader([text.getvalue()], quoting=csv.QUOTE_STRINGS)))  # expect: [[None, '', 1.0]]
print(attempt(lambda: csv.reader([], delimiter='"')))  # expect: ValueError: bad delimiter or quotechar value
