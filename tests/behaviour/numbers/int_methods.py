# Bits, bytes, rounding and modular powers of ints.


def show_error(function, *arguments):
    try:
        function(*arguments)
    except (ArithmeticError, TypeError, ValueError) as error:
        print(type(error).__name__, error)


print((-255).bit_length(), (2**70 - 1).bit_count(), bin(-5), oct(2**65), hex(-(2**64)))
# expect: 8 70 -0b101 0o4000000000000000000000 -0x10000000000000000
print((-129).to_bytes(2, "little", signed=True), (65).to_bytes(), int.from_bytes([255] * 9, signed=True))
# expect: b'\x7f\xff' b'A' -1
show_error((256).to_bytes, 1)  # expect: OverflowError int too big to convert
show_error((-1).to_bytes, 1)  # expect: OverflowError can't convert negative int to unsigned
print(round(25, -1), round(35, -1), round(-25, -1), round(10**20 + 5, -1), round(-4, -1))
# expect: 20 40 -20 100000000000000000000 0
print(pow(3, 10**18, 10**9 + 7), pow(3, -1, 10**20), pow(2, 5, -7), pow(7, 2**70, 2**89 - 1), 2**-2)
# expect: 246336683 66666666666666666667 -3 544980798968354379210523690 0.25
