# Arithmetic is exact where an int changes its representation: around 62, 64 and 127 bits.
edges = [sign * (2**bits + step) for bits in (0, 62, 64, 127) for step in (-1, 0) for sign in (1, -1)]
for a in edges:
    assert ~a == -a - 1 and int(str(a)) == a and a << 65 >> 65 == a and a >> 3 == a // 8
    for b in edges:
        assert a + b - b == a and (a & b) + (a | b) == a + b and (a | b) - (a & b) == a ^ b
        if b:
            quotient, remainder = divmod(a, b)
            assert (quotient, remainder) == (a // b, a % b) and quotient * b + remainder == a
            assert (0 <= remainder < b or b < remainder <= 0) and a * b // b == a
print(2**62, -(2**62) // -1, 2**127 - 1 + 1, (2**64 - 1) ** 2)
# expect: 4611686018427387904 4611686018427387904 170141183460469231731687303715884105728 340282366920938463426481119284349108225
print(hash(2**61), hash(-(2**61)), hash(10**40), {2**70: "found"}[2.0**70])  # expect: 1 -2 1388497483929617590 found
