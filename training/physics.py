"""Floats and complex numbers: integration, elimination, a Fourier transform and sampling."""
import cmath
import math
import random


def pendulum(angle, steps, dt=0.001):
    speed = 0.0
    for _ in range(steps):
        speed -= (9.81 * math.sin(angle) + 0.1 * speed) * dt
        angle += speed * dt
    return angle


def simpson(function, low, high, n):
    h = (high - low) / n
    return h / 3 * sum((2 + 2 * (i % 2)) * function(low + i * h) for i in range(1, n))


def solve(rows):
    for i in range(len(rows)):
        pivot = max(range(i, len(rows)), key=lambda r: abs(rows[r][i]))
        rows[i], rows[pivot] = rows[pivot], rows[i]
        for r, row in enumerate(rows):
            if r != i:
                ratio = row[i] / rows[i][i]
                for c in range(i, len(row)):
                    row[c] -= ratio * rows[i][c]
    return [row[-1] / row[i] for i, row in enumerate(rows)]


def transform(samples):
    if len(samples) == 1:
        return samples
    even, odd = transform(samples[::2]), transform(samples[1::2])
    odd = [cmath.exp(-2j * math.pi * k / len(samples)) * z for k, z in enumerate(odd)]
    return [a + b for a, b in zip(even, odd)] + [a - b for a, b in zip(even, odd)]


random.seed(11)
print(round(pendulum(1.0, 600000), 6), f"{simpson(lambda x: math.exp(-x * x) * math.sqrt(x + 1), 0, 3, 300000):.5f}")
print("%.4f" % math.fsum(solve([[random.uniform(-1, 1) for _ in range(131)] for _ in range(130)])))
print(round(max(map(abs, transform([math.cos(n / 9) for n in range(16384)]))), 3))
hits = level = 0
for n in range(150000):
    x, y = random.random(), random.random()
    hits += x**2 + y**2 <= 1.0
    if x > y or y < 0.1:
        level += int(math.hypot(x, y) * 10) + math.floor(math.log(n + 1)) - round(-x * 3) + (x + n) ** 0.5 // 2
print(hits, level)
