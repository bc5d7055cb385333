# binascii: each encoding there and back, and what each decoder refuses.
import binascii

print(binascii.b2a_base64(b"ab\xff\0"), binascii.a2b_base64("YW\nI=*!"))  # expect: b'YWL/AA==\n' b'ab'
print(binascii.b2a_uu(b"a\0", backtick=True), binascii.a2b_uu('"80'))  # expect: b'"80``\n' b'a\x00'
print(binascii.hexlify(b"\1\2\xab", "-", 2), binascii.unhexlify("01aB"))  # expect: b'01-02ab' b'\x01\xab'
print(binascii.b2a_qp(b"a=\xe9 \n"), binascii.a2b_qp(b"a=3D=\nb_", header=True))  # expect: b'a=3D=E9=20\n' b'a=b '
print(binascii.crc32(b"123456789"), binascii.crc_hqx(b"123456789", 0))  # expect: 3421780262 12739

for failing in (
    lambda: binascii.a2b_base64("YWI"),  # expect: Incorrect padding
    lambda: binascii.a2b_base64("YWI=x", strict_mode=True),  # expect: Excess data after padding
    lambda: binascii.unhexlify("0g"),  # expect: Non-hexadecimal digit found
):
    try:
        failing()
    except binascii.Error as error:
        print(error)
