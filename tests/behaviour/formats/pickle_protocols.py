# Pickles in every protocol: their bytes, sharing and cycles, hooks, depth, and damaged input.
import io
import pickle


class Point:
    def __init__(self, x):
        self.x = x


print(pickle.dumps([1, "é\n"], 0))  # expect: b'(lp0\nI1\naV\xe9\\u000a\np1\na.'
print(pickle.dumps((-1, 2**40), 2))  # expect: b'\x80\x02J\xff\xff\xff\xff\x8a\x06\x00\x00\x00\x00\x00\x01\x86q\x00.'

plain = [None, True, -(2**63), 1.5, "\ud800😀", b"\xff", bytearray(b"a"), {1: ()}, {2}, frozenset({3}), 1j, len, Point]
for protocol in range(pickle.HIGHEST_PROTOCOL + 1):
    assert pickle.loads(pickle.dumps(plain, protocol)) == plain
    cycle = (Point(None),)
    cycle[0].x = cycle
    copy = pickle.loads(pickle.dumps(cycle, protocol))
    assert copy[0].x is copy

# One pickle may follow another in a file, and a long value lies outside the frames.
file = io.BytesIO()
pickle.dump("x" * 70000, file)
pickle.dump([1, 2], file, 1)
file = io.BufferedReader(io.BytesIO(file.getvalue()))
print(len(pickle.load(file)), pickle.load(file), file.read())  # expect: 70000 [1, 2] b''


class Naming(pickle.Pickler):
    def persistent_id(self, value):
        return "point" if isinstance(value, Point) else None


file = io.BytesIO()
Naming(file).dump([Point(1)])
unpickler = pickle.Unpickler(io.BytesIO(file.getvalue()))
unpickler.persistent_load = str.upper
print(unpickler.load())  # expect: ['POINT']

buffers = []
data = pickle.dumps(pickle.PickleBuffer(b"outside"), 5, buffer_callback=buffers.append)
print(memoryview(pickle.loads(data, buffers=buffers)).obj)  # expect: b'outside'

nested = []
for _ in range(600):
    nested = [nested]
assert pickle.loads(pickle.dumps(nested)) == nested

for damaged in (
    b"",  # expect: Ran out of input
    b"K",  # expect: pickle data was truncated
    b"N(a.",  # expect: unexpected MARK found
    b"h\x07.",  # expect: Memo value not found at index 7
    b"\xff",  # expect: invalid load key, '\xff'.
):
    try:
        pickle.loads(damaged)
    except (EOFError, pickle.UnpicklingError) as error:
        print(error)
