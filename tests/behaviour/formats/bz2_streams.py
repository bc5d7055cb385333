import bz2
import io

data = b"".join(b"line %d\n" % n for n in range(300))
packed = bz2.compress(data, 1)
print(packed[:4], len(packed) < len(data), bz2.decompress(packed * 2) == data * 2)  # expect: b'BZh1' True True
print(bz2.compress(b"").hex())  # expect: 425a683917724538509000000000

reader = bz2.BZ2Decompressor()
print(reader.decompress(packed[:20]), reader.needs_input)  # expect: b'' True
print(reader.decompress(packed[20:] + b"more", 6), reader.needs_input, reader.eof)  # expect: b'line 0' False False
print(reader.decompress(b"", 0), reader.decompress(b"!") == data[6:])  # expect: b'' True
print(reader.eof, reader.unused_data)  # expect: True b'more!'
print(bz2.open(io.BytesIO(packed), "rt").readlines()[-1:])  # expect: ['line 299\n']

writer = bz2.BZ2Compressor(1)
writer.flush()
for mistake in (
    lambda: reader.decompress(b""),  # expect: EOFError End of stream already reached
    lambda: bz2.decompress(b"not packed"),  # expect: OSError Invalid data stream
    lambda: bz2.decompress(packed[:-5]),  # expect: ValueError Compressed data ended before the end-of-stream marker was reached
    lambda: bz2.BZ2Compressor(0),  # expect: ValueError compresslevel must be between 1 and 9
    lambda: writer.compress(b"x"),  # expect: ValueError Compressor has been flushed
    writer.flush,  # expect: ValueError Repeated call to flush()
):
    try:
        mistake()
    except Exception as error:
        print(type(error).__name__, error)
