# Keys are sorted by their leading bits first. Those that share them must still come out in order, and stably.
import random

random.seed(2)
makers = [
    lambda: random.getrandbits(60),
    lambda: random.getrandbits(1),
    lambda: random.getrandbits(23),
    lambda: 1 << random.randrange(62),
    lambda: random.getrandbits(2) << 59 | random.getrandbits(2) << 30 | random.getrandbits(5),
    lambda: (random.randrange(3) * 10**9, -random.getrandbits(31)),
    lambda: random.choice([-1e300, 0.0, 1.0]) + random.random(),
]
for make in makers:
    for size in (300, 3000):
        keys = [make() for _ in range(size)]
        order = sorted(range(size), key=keys.__getitem__)
        assert len(set(order)) == size
        assert all((keys[one], one) < (keys[other], other) for one, other in zip(order, order[1:]))
print("sorted")

# expect: sorted
