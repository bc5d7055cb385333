# struct: sizes, alignment, byte orders, and the limits of each code.
import struct

print(struct.calcsize("bi0q"), struct.calcsize("=bl"))  # expect: 8 5
print(struct.pack(">hI3s4p?x", -2, 1, b"abcd", b"z", "yes").hex())  # expect: fffe00000001616263017a00000100
print(struct.unpack("<qQ", struct.pack("<qQ", -4, 2**64 - 4)))  # expect: (-4, 18446744073709551612)
print(struct.unpack("3e", struct.pack("3e", 65504, 2**-24, 2049)))  # expect: (65504.0, 5.960464477539063e-08, 2048.0)
print(list(struct.Struct("<H").iter_unpack(b"\1\0\2\0")))  # expect: [(1,), (2,)]

target = bytearray(4)
struct.pack_into("!H", target, -2, 258)
print(target.hex(), struct.unpack_from("B", target, 3))  # expect: 00000102 (2,)

for failing in (
    lambda: struct.pack("B", 256),  # expect: 'B' format requires 0 <= number <= 255
    lambda: struct.pack("i", 1.5),  # expect: required argument is not an integer
    lambda: struct.pack("<e", 65520.0),  # expect: float too large to pack with e format
    lambda: struct.unpack("i", b""),  # expect: unpack requires a buffer of 4 bytes
    lambda: struct.calcsize(f"{2**62}q"),  # expect: total struct size too long
):
    try:
        failing()
    except (struct.error, OverflowError) as error:
        print(error)
