"""Impartial games: Grundy values with sets, and a search that remembers its positions through try and except."""
HEAPS = 9000
SIDE = 150


def mex(values):
    m = 0
    while m in values:
        m += 1
    return m


def splitting_game(limit):
    grundy = [0] * (limit + 1)
    for n in range(2, limit + 1):
        seen = set()
        for left in range(n // 2):
            seen.add(grundy[left] ^ grundy[n - 2 - left])
        for left in range(1, (n + 1) // 2):
            seen.add(grundy[left] ^ grundy[n - left])
        grundy[n] = mex(seen)
    return grundy


memo = {}


def wins(a, b, c):
    if a > b:
        a, b = b, a
    if b > c:
        b, c = c, b
    if a > b:
        a, b = b, a
    key = (a * SIDE + b) * SIDE + c
    try:
        return memo[key]
    except KeyError:
        pass
    result = False
    for take in range(1, c + 1):
        if not wins(a, b, c - take) or (take <= b and not (wins(a, b - take, c) and wins(a, b - take, c - take))):
            result = True
            break
        if take <= a and not (wins(a - take, b, c) and wins(a - take, b - take, c - take)):
            result = True
            break
    memo[key] = result
    return result


print(sum(splitting_game(HEAPS)))
print(sum(a + b + c for a in range(SIDE) for b in range(a, SIDE) for c in range(b, SIDE) if not wins(a, b, c)))
