"""Lists of lists: alignment, coin change, interval tables and shortest paths."""
INFINITY = float("inf")


def align(a, b):
    score = [[0] * (len(b) + 1) for _ in range(len(a) + 1)]
    for i, x in enumerate(a, 1):
        for j, y in enumerate(b, 1):
            if x == y:
                score[i][j] = score[i - 1][j - 1] + 2
            else:
                score[i][j] = max(score[i - 1][j] - 1, score[i][j - 1] - 1, 0)
    return max(map(max, score))


def change(coins, amount):
    fewest, ways = [0] + [INFINITY] * amount, [1] + [0] * amount
    for coin in coins:
        for value in range(coin, amount + 1):
            fewest[value] = min(fewest[value], fewest[value - coin] + 1)
            ways[value] += ways[value - coin]
            ways[value] %= 2147483647
    return fewest[-1], ways[-1]


def closure(distance):
    n = len(distance)
    for k in range(n):
        for i in range(n):
            row = distance[i]
            for j in range(n):
                if row[k] + distance[k][j] < row[j]:
                    row[j] = row[k] + distance[k][j]
    return sum(map(sum, distance))


def palindromes(text):
    table = [[False] * len(text) for _ in text]
    for i in range(len(text) - 1, -1, -1):
        for j in range(i, len(text)):
            table[i][j] = text[i] == text[j] and (j - i < 2 or table[i + 1][j - 1])
    return sum(row.count(True) for row in table)


genes = "".join("ACGT"[n * n // 7 % 4] for n in range(1000))
print(align(genes, genes[::-1]), change([1, 2, 5, 10, 20, 50, 97], 90000), palindromes(genes))
print(closure([[(i * 37 + j * j) % 91 + 1 for j in range(130)] for i in range(130)]))
matrix = [list(range(row, row + 60)) for row in range(60)]
for _ in range(4):
    matrix = [[sum(a * b for a, b in zip(row, column)) % 101 for column in zip(*matrix)] for row in matrix]
    matrix = [row[::-1] for row in reversed(matrix)]
print(matrix[0][:5])
