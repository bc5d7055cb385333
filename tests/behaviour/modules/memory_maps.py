import mmap
import struct
import tempfile

with tempfile.TemporaryFile(buffering=0) as file:
    file.write(b"one\ntwo\nthree")
    with mmap.mmap(file.fileno(), 0) as shared:
        print(shared.readline(), shared.find(b"o"), shared[-5:], shared[0], file.tell())  # expect: b'one\n' 6 b'three' 111 13
        shared.write(b"TWO")
        shared[-1] = ord("E")
        file.seek(0)
        print(file.read(), struct.unpack_from("2s", shared))  # expect: b'one\nTWO\nthreE' (b'on',)
        shared.resize(3)
        print(shared.size(), list(shared))  # expect: 3 [b'o', b'n', b'e']
    with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY) as private:
        private.move(0, 1, 2)
        print(private.read())  # expect: b'nee'
    fixed = mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ)
    print(fixed.read())  # expect: b'one'

    blank = mmap.mmap(-1, 4)
    for mistake in (
        lambda: fixed.write(b""),  # expect: TypeError mmap can't modify a readonly memory map.
        shared.read,  # expect: ValueError mmap closed or invalid
        lambda: blank.write(b"12345"),  # expect: ValueError data out of range
        lambda: blank[4],  # expect: IndexError mmap index out of range
        lambda: blank.seek(5),  # expect: ValueError seek out of range
        lambda: mmap.mmap(file.fileno(), 4),  # expect: ValueError mmap length is greater than file size
    ):
        try:
            mistake()
        except Exception as error:
            print(type(error).__name__, error)
