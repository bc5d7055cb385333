# expect: ok
# Each size is just past one that a block holds evenly.
def fill(size):
    return len([b"x" * (size + index % 2) for index in range(200_000_000 // size)])
for size in 260, 520, 1030, 2050, 2730, 4100, 5460, 8200, 16_400, 33_000, 66_000, 132_000:
    fill(size)
