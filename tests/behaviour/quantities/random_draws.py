# A Random gives what a subclass gives, which takes the library's general path, and notices a replaced method.
import random


class General(random.Random):
    pass


def draws(rng):
    items = list(range(20))
    rng.shuffle(items)
    bounds = 1, 2, 100, 2**32, 2**40, 2**62 - 1, 2**70
    numbers = [(rng.randrange(n), rng.randrange(-n, n), rng.randint(-n - 1, n), rng.randrange(0, 9 * n, 3)) for n in bounds]
    return items, numbers, rng.choice("aé€"), rng.choice((1, 2)), rng.choices(items, k=5), rng.sample(items, 3), rng.random()


print(draws(random.Random(7)) == draws(General(7)))  # expect: True
random.seed(1)
print(random.randint(1, 100), random.choice("abcdef"))  # expect: 18 e

rng = random.Random()
rng.randint(0, 9)
rng.getrandbits = lambda count: 3
print(rng.randint(10, 99))  # expect: 13
try:
    random.randint(2, 1)
except ValueError as error:
    print(error)  # expect: empty range in randint(2, 1)
