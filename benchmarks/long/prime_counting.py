"""The number and the sum of the primes up to N, from tables indexed by N // k, all at module level."""
import math

N = 60_000_000_000
r = math.isqrt(N)
small_count = [v - 1 for v in range(r + 1)]
small_sum = [v * (v + 1) // 2 - 1 for v in range(r + 1)]
large_count = [0] + [N // k - 1 for k in range(1, r + 1)]
large_sum = [0] + [(N // k) * (N // k + 1) // 2 - 1 for k in range(1, r + 1)]

for p in range(2, r + 1):
    if small_count[p] == small_count[p - 1]:
        continue
    count_below = small_count[p - 1]
    sum_below = small_sum[p - 1]
    square = p * p
    for k in range(1, min(r, N // square) + 1):
        d = k * p
        if d <= r:
            large_count[k] -= large_count[d] - count_below
            large_sum[k] -= p * (large_sum[d] - sum_below)
        else:
            v = N // d
            large_count[k] -= small_count[v] - count_below
            large_sum[k] -= p * (small_sum[v] - sum_below)
    for v in range(r, square - 1, -1):
        small_count[v] -= small_count[v // p] - count_below
        small_sum[v] -= p * (small_sum[v // p] - sum_below)

print(large_count[1], large_sum[1])
