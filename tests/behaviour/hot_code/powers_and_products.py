"""Powers, wide products and divisions, on both sides of every overflow and sign."""

MASK = (1 << 40) - 1


def run(count):
    total = state = 1
    for turn in range(-count, count):
        state = (state * 6364136223846793 + turn) & MASK
        total += (turn - state * 987654321987) % 1000000007 + (state * state - turn) % 2**32
        total += turn**3 + 2 ** (turn % 70) + (-1) ** (turn % 5) + 10 ** (turn % 21) + (turn % 9 - 4) ** (turn % 34)
        total += turn // 7 + turn % 7 + turn // (turn % 13 + 1) + turn % (turn % 13 + 1) + int(turn % 2.5 + turn // 0.3)
    return total


def extremes(count):
    same = 0
    for turn in range(count):
        number = 1.5 if turn < count - 9 else float("inf") * (turn - turn)
        number *= 2
        same += min(number, number) is number and max(number, 0.5) is number
    return same


print(run(9000), extremes(30000))
print(sum(number * 2**59 for number in range(-3, 40)), sum([2**62] * 4 + [-(2**62)] * 4 + [0.1] * 10))
# expect: 401011673124152422662100 30000
# expect: 446180622282849779712 0.9999999999999999
