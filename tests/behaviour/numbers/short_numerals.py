# Short numerals are read and written eight digits at a time.
for count in range(1, 22):
    for digits in ("9" * count, "1" + "0" * (count - 1), "123456789087654321012"[:count]):
        number = 0
        for digit in digits:
            number = number * 10 + ord(digit) - ord("0")
        assert int(digits) == int(digits + "\n") == int("0" + digits) == int(digits.encode()) == number
        assert int("-" + digits) == int("-" + digits + "\n") == -number
        assert str(number) == f"{number}" == "%d" % number == digits
        assert str(-number) == f"{-number}" == "-" + digits
        for place in range(count):
            for stray in "/:\0\x7fa":
                try:
                    print(int(digits[:place] + stray + digits[place + 1 :]))
                except ValueError:
                    pass

for text in ("", "-", "\n", "-\n", "--1", "1-", "-0", "+5", "1_0", "5\n\n", "1\n2", b"1\xb1"):
    try:
        print(int(text))
    except ValueError:
        print("refused", repr(text))
print(0, -1, 2**62 - 1, -(2**62), str(-(2**62)), [10**8 - 1, 10**8, 10**16 - 1, -(10**16)])

for count in range(1, 66):
    for digits in ("1" * count, ("1001110" * 10)[:count]):
        number = int(digits, 2)
        assert bin(number) == "0b" + digits and bin(-number) == "-0b" + digits and f"{number:b}" == digits
print(bin(0), bin(True), f"{0:b} {-5:08b}")

# expect: refused ''
# expect: refused '-'
# expect: refused '\n'
# expect: refused '-\n'
# expect: refused '--1'
# expect: refused '1-'
# expect: 0
# expect: 5
# expect: 10
# expect: 5
# expect: refused '1\n2'
# expect: refused b'1\xb1'
# expect: 0 -1 4611686018427387903 -4611686018427387904 -4611686018427387904 [99999999, 100000000, 9999999999999999, -10000000000000000]
# expect: 0b0 0b1 0 -0000101
