# expect: ok 200000
# at a million levels: ok 1000000
# Every level is entered through eval() of one compiled expression.
import sys

sys.setrecursionlimit(10**7)
N = 200_000

step = compile("level(n - 1) + 1", "<step>", "eval")

def level(n):
    return eval(step, globals(), {"n": n}) if n else 0

print(level(N))
