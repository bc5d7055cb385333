"""Counting labelled graphs modulo a prime, from tables of factorials, with type hints and small helpers."""
from typing import List

MOD = 1_000_000_007
LIMIT = 6_000

factorial = [1] * (LIMIT + 1)
inverse = [1] * (LIMIT + 1)
inverse_factorial = [1] * (LIMIT + 1)
for number in range(2, LIMIT + 1):
    factorial[number] = factorial[number - 1] * number % MOD
    inverse[number] = -(MOD // number) * inverse[MOD % number] % MOD
    inverse_factorial[number] = inverse_factorial[number - 1] * inverse[number] % MOD
low_powers = [pow(2, exponent, MOD) for exponent in range(LIMIT)]
high_powers = [pow(2, exponent * LIMIT, MOD) for exponent in range(LIMIT)]


def add(a: int, b: int) -> int:
    total = a + b
    return total - MOD if total >= MOD else total


def subtract(a: int, b: int) -> int:
    return a - b if a >= b else a - b + MOD


def multiply(a: int, b: int) -> int:
    return a * b % MOD


def choose(n: int, k: int) -> int:
    if k < 0 or k > n:
        return 0
    return multiply(factorial[n], multiply(inverse_factorial[k], inverse_factorial[n - k]))


def power_of_two(exponent: int) -> int:
    high, low = divmod(exponent, LIMIT)
    return multiply(high_powers[high], low_powers[low])


def connected_graphs(size: int) -> List[int]:
    """All graphs, less those in which the component of vertex 1 is smaller than the whole."""
    graphs = [pow(2, n * (n - 1) // 2, MOD) for n in range(size + 1)]
    connected = graphs[:]
    for n in range(2, size + 1):
        for k in range(1, n):
            ways = multiply(choose(n - 1, k - 1), connected[k])
            connected[n] = subtract(connected[n], multiply(ways, graphs[n - k]))
    return connected


def graphs_by_components(size: int, most: int, connected: List[int]) -> List[int]:
    table = [[0] * (size + 1) for _ in range(most + 1)]
    table[0][0] = 1
    for parts in range(1, most + 1):
        for n in range(parts, size + 1):
            total = 0
            for k in range(1, n - parts + 2):
                total += choose(n - 1, k - 1) * connected[k] % MOD * table[parts - 1][n - k]
            table[parts][n] = total % MOD
    return [row[size] for row in table[1:]]


def acyclic_digraphs(size: int) -> int:
    """Inclusion and exclusion over the set of sources."""
    count = [1] + [0] * size
    for n in range(1, size + 1):
        for sources in range(1, n + 1):
            edges = power_of_two(sources * (n - sources))
            term = multiply(multiply(choose(n, sources), edges), count[n - sources])
            count[n] = add(count[n], term) if sources % 2 else subtract(count[n], term)
    return count[size]


def main() -> None:
    connected = connected_graphs(5_500)
    print(connected[-1])
    print(*graphs_by_components(1_200, 16, connected))
    print(acyclic_digraphs(3_800))


if __name__ == "__main__":
    main()
