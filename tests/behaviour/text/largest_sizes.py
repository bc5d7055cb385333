# A size that no bytes object can have is an overflow, and any other that is too large is a lack of memory.
for kind, size in [(bytes, 2**63 - 33), (bytes, 2**63 - 34), (bytearray, 2**63 - 2)]:
    try:
        kind(size)
    except (OverflowError, MemoryError) as error:
        print(repr(error))

# expect: OverflowError('byte string is too large')
# expect: MemoryError()
# expect: MemoryError()
