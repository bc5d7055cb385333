"""Rotating, joining and repeating move items in runs."""

from array import array
from collections import deque
from itertools import takewhile

for size in (33, 48, 49, 64, 70, 100):
    queue, model = deque(range(size)), list(range(size))
    for count in (15, 16, -17, 31, 40, -33, -16, 50, 23, -45):
        queue.rotate(count)
        model = model[-count % size :] + model[: -count % size]
        assert list(queue) == model

for items in (bytearray(), bytearray(b"a"), bytearray(b"abc"), array("i"), array("b", [7]), array("d", [1, 2, 3])):
    assert list(items + items) == list(items) * 2
    for count in (-1, 0, 1, 2, 9, 10, 37):
        grown = items[:]
        grown *= count
        assert list(grown) == list(items * count) == list(items) * count

print(array("i") * 2**62, bytearray(b"-1").zfill(5))  # expect: array('i') bytearray(b'-0001')
try:
    list(takewhile(None, [1]))
except TypeError as error:
    print(error)  # expect: 'NoneType' object is not callable
print(list(takewhile(bool, [1, 2, 0, 3])))  # expect: [1, 2]

# Memory that is used again is zeroed where it must be.
for size in (240, 257, 300, 1000, 5000, 9000):
    for _ in range(300):
        assert (b"\xff" * size)[-1] == 255 and bytes(size).count(0) == bytearray(size).count(0) == size
