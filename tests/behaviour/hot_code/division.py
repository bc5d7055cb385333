# A seeded property test: dividing by a constant gives what dividing a big int does, at every size of both.
import random

generator = random.Random(7)
SHIFT = 200


def near_power(bits):
    return (1 << bits) + generator.choice([-1, 0, 1, generator.getrandbits(bits)])


def check(divisor):
    names = {}
    exec(f"def divide(numbers): return [(n // {divisor}, n % {divisor}, n * n % {divisor}) for n in numbers]", names)
    numbers = [near_power(generator.randrange(1, 62)) for _ in range(300)]
    numbers += [2**62 - 1, (2**62 - 1) // divisor * divisor, (2**62 - 1) // divisor * divisor - 1, 0]
    wrong = 0
    for batch in (numbers * 8, [-number for number in numbers] * 2 + [-(2**62)]):
        for number, (quotient, remainder, square) in zip(batch, names["divide"](batch), strict=True):
            wrong += (quotient, remainder << SHIFT) != divmod(number << SHIFT, divisor << SHIFT)
            wrong += square != pow(number, 2, divisor)
    return wrong


print(sum(check(max(near_power(bits), 1)) for bits in range(1, 62, 2)))  # expect: 0
