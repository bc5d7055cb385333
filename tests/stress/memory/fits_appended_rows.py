# expect: ok
# Doubling would leave each row half empty.
grid = [[0 for column in range(1030)] for row in range(24_000)]
