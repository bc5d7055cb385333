# Whatever the encoding and the size of a chunk, seek() returns to any place that tell() has named.
import io

TEXT = "é\r\n€\r😀\nz\r"

for encoding in "utf-8", "utf-16":
    for newline in None, "", "\r\n":
        for chunk_size in 1, 3, 64:
            stream = io.TextIOWrapper(io.BytesIO(TEXT.encode(encoding)), encoding, newline=newline)
            stream._CHUNK_SIZE = chunk_size
            expected = TEXT if newline is not None else TEXT.replace("\r\n", "\n").replace("\r", "\n")
            positions = []
            for character in expected:
                positions.append(stream.tell())
                assert stream.read(1) == character
            for index, position in enumerate(positions):
                stream.seek(position)
                assert stream.read() == expected[index:]
            stream.seek(0)
            print(len(stream.readlines()), end="")
    print()
# expect: 444444222
# expect: 444444222

stream = io.TextIOWrapper(io.BytesIO("é\r\nb\nc".encode()), "utf-8")
print(repr(stream.readline()), stream.newlines, stream.tell())  # expect: 'é\n' ('\n', '\r\n') 4
next(stream)
try:
    stream.tell()
except OSError as error:
    print(error)  # expect: telling position disabled by next() call
