"""bytes and struct: framed records with varints and checksums, LZW, and a stream cipher."""
import base64
import hashlib
import io
import struct
import zlib

HEADER = struct.Struct(">HBI")


def write_varint(out, number):
    while number >= 0x80:
        out.append(number & 0x7F | 0x80)
        number >>= 7
    out.append(number)


def read_varint(data, position):
    number = shift = 0
    while True:
        byte = data[position]
        position += 1
        number |= (byte & 0x7F) << shift
        if byte < 0x80:
            return number, position
        shift += 7


def encode(records):
    stream = io.BytesIO()
    for number, name, x, y in records:
        body = bytearray()
        write_varint(body, number)
        body += struct.pack("<2d", x, y) + name.encode("utf-8")
        stream.write(HEADER.pack(0xCAFE, len(body), zlib.crc32(body)) + body)
    return stream.getvalue()


def decode(data):
    view, position = memoryview(data), 0
    while position < len(data):
        magic, size, checksum = HEADER.unpack_from(view, position)
        body = view[position + HEADER.size : position + HEADER.size + size]
        assert magic == 0xCAFE and zlib.crc32(body) == checksum
        number, offset = read_varint(body, 0)
        yield number, bytes(body[offset + 16 :]).decode(), *struct.unpack_from("<2d", body, offset)
        position += HEADER.size + size


def compress(data):
    table, word, codes = {bytes([byte]): byte for byte in range(256)}, b"", []
    for byte in data:
        longer = word + bytes([byte])
        if longer in table:
            word = longer
        else:
            codes.append(table[word])
            if len(table) < 65536:
                table[longer] = len(table)
            word = longer[-1:]
    return b"".join(code.to_bytes(2, "big") for code in [*codes, table[word]])


def encrypt(data, key):
    stream = b"".join(hashlib.sha256(key + block.to_bytes(4, "little")).digest() for block in range(len(data) // 32 + 1))
    return bytes(a ^ b for a, b in zip(data, stream))


records = [(n * n * 37, f"sensor-{n % 50}-é", n / 8, -n / 3) for n in range(50000)]
data = encode(records)
print(len(data), list(decode(data)) == records)
packed = compress(data[:500000])
secret = base64.b64encode(encrypt(packed, b"key"))
print(len(packed), encrypt(base64.b64decode(secret), b"key") == packed, secret[:12].hex())
