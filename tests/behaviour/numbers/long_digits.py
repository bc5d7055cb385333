"""Long numbers to and from digits, where digits straddle words and lengths change."""

from decimal import Decimal, getcontext

for base in (2, 4, 8, 10, 11, 16, 32, 36):
    for count in (12, 13, 16, 21, 22, 32, 43, 63, 64, 65, 129):
        values = [(index * 7 + 1) % base for index in range(count)]
        text = "".join("0123456789aBcDeFgHiJkLmNoPqRsTuVwXyZ"[value] for value in values)
        number = sum(value * base**place for place, value in enumerate(reversed(values)))
        assert int(text, base) == int("000" + text, base) == -int("-" + "_".join(text), base) == number
    for flaw in ("_", "__1", "/", ":", "@", "`", "{", "0123456789abcdefghijklmnopqrstuvwxyz["[base]):
        for rest in ("", "1" * 20):
            try:
                int("1" * 90 + flaw + (rest if flaw != "_" else ""), base)
            except ValueError:
                continue
            raise AssertionError((base, flaw))

getcontext().prec = 300
for count in (*range(37, 45), 205, 254, 255, 256, 257):
    assert str(10**count - 1) == "9" * count and str(10**count) == "1" + "0" * count
    assert (Decimal(10**count) - 1).adjusted() == count - 1 and (Decimal(10**count - 1) + 1).adjusted() == count

print(hash((1, 2)), hash((-1, -2)) == hash((-2.0, -2)), hash((2**61, -3)) == hash((1, -3.0)))  # expect: -3550055125485641917 True True

for bits in (63, 64, 65, 71, 72, 128, 129, 192, 700):
    left, right = 3**bits % 2**bits | 1 << bits - 1, 5**bits % 2**bits
    assert bin(-left) == "-0b" + "".join(str(left >> place & 1) for place in reversed(range(bits)))
    assert (left & right) + (left | right) == left + right == (left ^ right) + 2 * (left & right)
    assert left & ~right == left - (left & right)
