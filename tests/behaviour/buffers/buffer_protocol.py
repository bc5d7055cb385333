# A class lends its bytes through __buffer__, and hears when the last view of them is released.
import struct


class Lender:
    def __init__(self):
        self.data = bytearray(b"abc")

    def __buffer__(self, flags):
        print("lend", flags)
        return memoryview(self.data)

    def __release_buffer__(self, view):
        print("release")
        view.release()


lender = Lender()
with memoryview(lender) as whole:
    part = whole[1:]
part[0] = ord("x")
part.release()
print(b"-".join([lender, b"z"]))
lender.data.clear()


class Growing:
    size = 0

    def __buffer__(self, flags):
        self.size += 2
        return memoryview(bytes(self.size))


print(b"".join([Growing()]), list(struct.iter_unpack("h", Growing())))

# expect: lend 284
# expect: release
# expect: lend 0
# expect: release
# expect: b'axc-z'
# expect: b'\x00\x00' [(0,)]
