# memoryview: slices with steps, casts, comparison and release.


def show_error(function, *arguments):
    try:
        function(*arguments)
    except Exception as error:
        print(type(error).__name__, error)


data = bytearray(range(12))
view = memoryview(data)
backward = view[::-3]
print(backward.tolist(), backward.strides, backward.contiguous, bytes(backward), backward[1:].hex())
# expect: [11, 8, 5, 2] (-3,) False b'\x0b\x08\x05\x02' 080502
backward[:] = view[8:]
print(list(data))  # expect: [0, 1, 11, 3, 4, 10, 6, 7, 9, 9, 10, 8]
grid = view.cast("H", (2, 3))
grid[1, 2] = 258
print(grid.tolist(), grid.shape, grid.strides, len(grid), grid.tobytes("F").hex(), data[-2:])
# expect: [[256, 779, 2564], [1798, 2313, 258]] (2, 3) (6, 2) 2 000106070b030909040a0201 bytearray(b'\x02\x01')
print(memoryview(b"\xff").cast("b")[0], memoryview(b"\1\0").cast("h") == b"\1", hash(memoryview(b"a")) == hash(b"a"))
# expect: -1 True True
show_error(view.__setitem__, 0, 256)  # expect: ValueError memoryview: invalid value for format 'B'
show_error(view.__setitem__, slice(2), b"a")
# expect: ValueError memoryview assignment: lvalue and rvalue have different structures
show_error(view.toreadonly().__setitem__, 0, 1)  # expect: TypeError cannot modify read-only memory
show_error(view.__getitem__, 12)  # expect: IndexError index out of bounds on dimension 1
show_error(view.cast, "d")  # expect: TypeError memoryview: length is not a multiple of itemsize
show_error(backward.cast, "b")  # expect: TypeError memoryview: casts are restricted to C-contiguous views
show_error(hash, view)  # expect: ValueError cannot hash writable memoryview object
with memoryview(b"a") as brief:
    print(brief.obj, brief.readonly)
# expect: b'a' True
show_error(len, brief)  # expect: ValueError operation forbidden on released memoryview object
