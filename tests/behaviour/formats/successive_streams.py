"""A finished stream's memory serves the next one, and no other."""

import bz2
import io
import zlib

first, second = bytes(range(256)) * 4, b"spam" * 300
for module, compressor in ((zlib, zlib.compressobj), (bz2, lambda: bz2.BZ2Compressor(1))):
    expected = module.compress(first, 1)
    left, right = compressor(), compressor()
    start = left.compress(first), right.compress(second)
    assert module.compress(first, 1) == expected
    assert module.decompress(start[0] + left.flush()) == first
    assert module.decompress(module.compress(first, 1)) == first
    assert module.decompress(start[1] + right.flush()) == second

original = zlib.compressobj()
start = original.compress(first)
copy = original.copy()
assert zlib.decompress(start + original.flush()) == first
zlib.compress(second)
assert zlib.decompress(start + copy.compress(second) + copy.flush()) == first + second

source = io.BytesIO(b"abcdefghij")
pair = io.BufferedRWPair(source, io.BytesIO(), 4)
print(pair.read(1), source.tell(), pair.peek(1), pair.read(20), pair.read(1))  # expect: b'a' 4 b'bcd' b'bcdefghij' b''
