# Whole and in pieces, with limits on the output, and with damaged input.
import lzma
import zlib
from compression import zstd

data = b"".join(b"%d," % number for number in range(300))
filters = [{"id": lzma.FILTER_DELTA, "dist": 2}, {"id": lzma.FILTER_LZMA2, "preset": 0}]
for packed, decompressor in (
    (lzma.compress(data, preset=0), lzma.LZMADecompressor()),
    (lzma.compress(data, lzma.FORMAT_ALONE, preset=0), lzma.LZMADecompressor()),
    (lzma.compress(data, lzma.FORMAT_RAW, filters=filters), lzma.LZMADecompressor(lzma.FORMAT_RAW, filters=filters)),
    (zstd.compress(data), zstd.ZstdDecompressor()),
    (zlib.compress(data), zlib._ZlibDecompressor()),
):
    start = decompressor.decompress(packed + b"more", 10)
    print(start, decompressor.needs_input, start + decompressor.decompress(b"") == data, decompressor.unused_data)

dictionary = zstd.ZstdDict(data, is_raw=True)
packed = zstd.compress(data, zstd_dict=dictionary)
print(zstd.get_frame_info(packed), len(packed) < 40, zstd.decompress(packed, dictionary) == data)
print(zlib.crc32_combine(zlib.crc32(b"ab"), zlib.crc32(b"c"), 1) == zlib.crc32(b"abc"))

for attempt in (
    lambda: lzma.decompress(b"not compressed at all"),
    lambda: lzma.decompress(lzma.compress(data, preset=0), memlimit=100),
    lambda: lzma.LZMACompressor(filters=[{"id": lzma.FILTER_DELTA, "size": 1}]),
    lambda: zstd.decompress(b"not compressed at all"),
    lambda: zstd.compress(data, 99),
):
    try:
        attempt()
    except (lzma.LZMAError, zstd.ZstdError, ValueError) as error:
        print(type(error).__name__, error)

# expect: b'0,1,2,3,4,' False True b'more'
# expect: b'0,1,2,3,4,' False True b'more'
# expect: b'0,1,2,3,4,' False True b'more'
# expect: b'0,1,2,3,4,' False True b'more'
# expect: b'0,1,2,3,4,' False True b'more'
# expect: FrameInfo(decompressed_size=1090, dictionary_id=0) True True
# expect: True
# expect: LZMAError Input format not supported by decoder
# expect: LZMAError Memory usage limit exceeded
# expect: ValueError Invalid filter specifier for delta filter
# expect: ZstdError Unable to decompress Zstandard data: Unknown frame descriptor
# expect: ValueError illegal compression level 99; the valid range is [-131072, 22]
