"""Tilings of a board with dominoes and a few single squares, by a dict of states with tuple keys."""
from collections import defaultdict

MOD = 10**9 + 9
WIDTH, HEIGHT, SINGLES = 14, 36, 5


def tilings():
    states = {(0, 0): 1}
    for _row in range(HEIGHT):
        for column in range(WIDTH):
            bit = 1 << column
            following = defaultdict(int)
            for (mask, used), ways in states.items():
                ways %= MOD
                if mask & bit:
                    following[(mask ^ bit, used)] += ways
                    continue
                following[(mask | bit, used)] += ways
                if used < SINGLES:
                    following[(mask, used + 1)] += ways
                if column + 1 < WIDTH and not mask & (bit << 1):
                    following[(mask | bit << 1, used)] += ways
            states = following
    return [states.get((0, used), 0) % MOD for used in range(SINGLES + 1)]


print(tilings())
