# Ints go to and from bytes a word at a time, whatever is left over.
for size in range(1, 20):
    data = bytes(range(200, 200 + size))
    number = int(data.hex(), 16)
    for signed, value in (False, number), (True, number - 256**size):
        assert int.from_bytes(data, "big", signed=signed) == int.from_bytes(data[::-1], "little", signed=signed) == value
        assert value.to_bytes(size, "big", signed=signed) == value.to_bytes(size, "little", signed=signed)[::-1] == data
print((-2).to_bytes(11, "big", signed=True).hex())  # expect: fffffffffffffffffffffe
