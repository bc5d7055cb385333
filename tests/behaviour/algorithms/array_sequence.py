# array.array as a sequence, as a buffer, and in a pickle.
import pickle
from array import array

numbers = array("h", range(6))
del numbers[::-2]
numbers[1:2] = numbers
numbers.insert(-1, -7)
print(numbers, numbers.pop(0), numbers.index(4))  # expect: array('h', [0, 2, 4, -7, 4]) 0 2
print(numbers[:2] * 2 + numbers[-1:], numbers < array("d", [0, 2.5]))  # expect: array('h', [0, 2, 0, 2, 4]) True
print(array("u", "aж😀")[::-1], array("f", [0.1]))  # expect: array('u', '😀жa') array('f', [0.10000000149011612])
print(pickle.loads(pickle.dumps(array("Q", [2**64 - 4]))))  # expect: array('Q', [18446744073709551612])

wide = array("q", [0, -4])
memoryview(wide)[0] = -4
print(wide.tolist(), wide.tobytes()[:2])  # expect: [-4, -4] b'\xfc\xff'

try:
    array("B", [256])
except OverflowError as error:
    print(error)  # expect: unsigned byte integer is greater than maximum


class Clearing:
    def __index__(self):
        del numbers[:]
        return 0


try:
    numbers[Clearing()]
except IndexError as error:
    print(error)  # expect: array index out of range
