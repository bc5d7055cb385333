# zlib: whole and in pieces, with copies, dictionaries and damaged input.
import zlib

data = b"".join(bytes([number % 251]) * 300 for number in range(500))
packed = zlib.compress(data)
assert zlib.decompress(packed) == data
print(zlib.adler32(b"abc"), zlib.crc32(b"abc", -1))  # expect: 38600999 899311407

reader = zlib.decompressobj()
first = reader.decompress(packed + b"more", 100)
twin = reader.copy()
for each in (reader, twin):
    assert first + each.decompress(each.unconsumed_tail) == data
print(len(first), twin.eof, twin.unused_data)  # expect: 100 True b'more'

writer = zlib.compressobj(zdict=b"hello")
primed = writer.compress(b"hello hello") + writer.copy().flush()
print(zlib.decompressobj(zdict=b"hello").decompress(primed))  # expect: b'hello hello'

for damaged in (
    packed[:-1],  # expect: Error -5 while decompressing data: incomplete or truncated stream
    b"plain text",  # expect: Error -3 while decompressing data: incorrect header check
):
    try:
        zlib.decompress(damaged)
    except zlib.error as error:
        print(error)
