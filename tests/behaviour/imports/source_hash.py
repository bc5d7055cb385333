from importlib.util import source_hash

print(len(source_hash(b"a")), source_hash(b"a") == source_hash(bytearray(b"a")))  # expect: 8 True
print(source_hash(b"a") == source_hash(b"b"))  # expect: False
