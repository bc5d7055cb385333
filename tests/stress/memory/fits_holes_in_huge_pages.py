# expect: ok | memory_limit
# Each later cell is too large for the holes before it.
kept = []
for size in 300_000, 1_100_000, 2_200_000, 4_500_000:
    cells = [b"x" * (size + number) for number in range((230_000_000 - sum(map(len, kept))) // size)]
    kept += cells[::6]
    del cells
