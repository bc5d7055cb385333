"""Floats: over-relaxation on a plate of nested lists, and Simpson's rule through a function argument."""
import math

N = 160
OMEGA = 1.5


def simpson(f, a, b, intervals):
    h = (b - a) / intervals
    total = f(a) + f(b)
    for i in range(1, intervals):
        total += (4 if i % 2 else 2) * f(a + i * h)
    return total * h / 3


def edge(t):
    return simpson(lambda x: math.exp(-t * x) * math.sin(x) ** 2 / math.sqrt(1.0 + x * x), 0.0, math.pi, 40_000)


def relax(plate, sweeps):
    change = 0.0
    for _ in range(sweeps):
        change = 0.0
        for i in range(1, N - 1):
            for j in range(1, N - 1):
                mean = 0.25 * (plate[i - 1][j] + plate[i + 1][j] + plate[i][j - 1] + plate[i][j + 1])
                delta = OMEGA * (mean - plate[i][j])
                plate[i][j] += delta
                change = max(change, abs(delta))
    return change


def main():
    plate = [[0.0] * N for _ in range(N)]
    plate[0] = [edge(j / N) for j in range(N)]
    change = relax(plate, 1800)
    print(f"{plate[N // 2][N // 2]:.10f} {change:.3e}")


main()
