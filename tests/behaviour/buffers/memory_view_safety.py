# A view never reaches bytes that its exporter has given up: either the resizing or the access is refused.
data = bytearray(1000)
view = memoryview(data)
try:
    del data[10:]
    view[999] = 1
except BufferError:
    print("refused")
# expect: refused


class Releasing:
    def __index__(self):
        other.release()
        return 0


other = memoryview(bytearray(4))
try:
    other[Releasing()] = 1
except ValueError as error:
    print(error)
# expect: operation forbidden on released memoryview object
