# A bytearray changes in place, even from its own bytes, or while an argument is being converted.


def show_error(function, *arguments):
    try:
        function(*arguments)
    except Exception as error:
        print(type(error).__name__, error)


data = bytearray(b"abcdef")
data[1:3] = b"XYZ"
data[::3] = [48, 49, 50]
del data[0]
print(data)  # expect: bytearray(b'XY1de2')
data[1:1] = data
del data[::-2]
print(data)  # expect: bytearray(b'XYd21e')
data.extend(data)
data.insert(-1, 33)
data.reverse()
print(data.pop(), data.pop(0), data)  # expect: 88 101 bytearray(b'!12dYXe12dY')
data[:-2] = b"+"
data *= 2
data.remove(43)
data.extend(iter([0]))
print(data)  # expect: bytearray(b'dY+dY\x00')


class Clearing:
    def __index__(self):
        data.clear()
        return 1


show_error(data.__setitem__, 2, Clearing())  # expect: IndexError bytearray index out of range
show_error(data.pop)  # expect: IndexError pop from empty bytearray
show_error(data.append, 256)  # expect: ValueError byte must be in range(0, 256)
show_error(data.__setitem__, slice(None), 3)
# expect: TypeError can assign only bytes, buffers, or iterables of ints in range(0, 256)
show_error(data.__setitem__, slice(None, None, 2), b"a")
# expect: ValueError attempt to assign bytes of size 1 to extended slice of size 0
show_error(hash, data)  # expect: TypeError unhashable type: 'bytearray'
