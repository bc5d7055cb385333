# Each encoding of `base64` agrees with plain arithmetic at every length, and reports what is malformed.
import base64
import inspect
import random
import string

rng = random.Random(1)
LETTERS = string.ascii_uppercase + string.ascii_lowercase + string.digits
for name, digits in [
    ("b16", "0123456789ABCDEF"),
    ("b32", string.ascii_uppercase + "234567"),
    ("b32hex", string.digits + string.ascii_uppercase[:22]),
    ("b64", LETTERS + "+/"),
    ("urlsafe_b64", LETTERS + "-_"),
]:
    width = len(digits).bit_length() - 1
    for size in range(25):
        data = rng.randbytes(size)
        bits = "".join(f"{byte:08b}" for byte in data)
        expected = "".join(digits[int(bits[at : at + width].ljust(width, "0"), 2)] for at in range(0, len(bits), width))
        expected += "=" * (-len(expected) % {4: 2, 5: 8, 6: 4}[width])
        assert getattr(base64, name + "encode")(data) == expected.encode()
        assert getattr(base64, name + "decode")(expected) == data

for size in range(14):
    for data in rng.randbytes(size), bytes(size), b"\xff" * size:
        assert base64.a85decode(base64.a85encode(data)) == data == base64.b85decode(base64.b85encode(data))
print(base64.a85encode(bytes(4) + b"deep\0"), base64.a85encode(b"\0", pad=True), base64.b85encode(b"deep!"))  # expect: b'zA7]=k!!' b'z' b'WMyS=Ap'
print(base64.b64decode("ZG Vl\ncA=="), base64.b32decode("mrswk4a=", casefold=True))  # expect: b'deep' b'deep'

for decode, text in (base64.b16decode, "ab"), (base64.b32decode, "AAA====="), (base64.b64decode, "AAAAA"), (base64.b85decode, "~~~~~"):
    try:
        decode(text)
    except ValueError as error:
        print(error)
# expect: Non-base16 digit found
# expect: Invalid base32-encoded string: number of data characters (3) cannot be 1, 3, or 6 more than a multiple of 8
# expect: Invalid base64-encoded string: number of data characters (5) cannot be 1 more than a multiple of 4
# expect: Base85 overflow in hunk starting at byte 0

print(inspect.isfunction(base64.b64encode), base64.b64encode.__name__, inspect.signature(base64.b64encode))  # expect: True b64encode (s, altchars=None, *, padded=True, wrapcol=0)
