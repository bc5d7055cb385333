# The ways to make bytes, and their hexadecimal form.


def show_error(function, *arguments):
    try:
        function(*arguments)
    except Exception as error:
        print(type(error).__name__, error)


class Convertible:
    def __bytes__(self):
        return b"converted"


print(bytes(2), bytes([1, 255]), bytes(iter([97])), bytes("é", "utf-8"), bytes(Convertible()), bytearray(range(2)))
# expect: b'\x00\x00' b'\x01\xff' b'a' b'\xc3\xa9' b'converted' bytearray(b'\x00\x01')
print(bytes.fromhex("61 6A"), b"abcde".hex(), b"abcde".hex(":", 2), b"abcde".hex(b"-", -2))
# expect: b'aj' 6162636465 61:6263:6465 6162-6364-65
show_error(bytes, "text")  # expect: TypeError string argument without an encoding
show_error(bytes, -1)  # expect: ValueError negative count
show_error(bytes, 1.5)  # expect: TypeError cannot convert 'float' object to bytes
show_error(bytes, [256])  # expect: ValueError bytes must be in range(0, 256)
show_error(bytearray, [256])  # expect: ValueError byte must be in range(0, 256)
show_error(bytes, b"a", "ascii")  # expect: TypeError encoding without a string argument
show_error(bytes.fromhex, "6 1")  # expect: ValueError non-hexadecimal number found in fromhex() arg at position 1
