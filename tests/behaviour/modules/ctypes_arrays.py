import ctypes
import multiprocessing

numbers = (ctypes.c_int8 * 3)(1, 200)
print(list(numbers), numbers[-2:], ctypes.sizeof(numbers), type(numbers).__name__)
# expect: [1, -56, 0] [-56, 0] 3 c_byte_Array_3

objects = (2 * ctypes.py_object)()
objects[0] = [1]
try:
    print(objects[0], objects[1])
except ValueError as error:
    print(objects[0], error)  # expect: [1] PyObject is NULL

text = ctypes.create_string_buffer(b"ab", 4)
print(text.value, text.raw, text[:1])  # expect: b'ab' b'ab\x00\x00' b'a'

counter, table = multiprocessing.Value("i", 1), multiprocessing.Array("d", [1, 2])
with counter.get_lock():
    counter.value += 1
print(counter.value, table[:])  # expect: 2 [1.0, 2.0]
