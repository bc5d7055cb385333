# expect: ok bottom 200010
# at a million levels: ok bottom 1000010
# One value out of and one value into a chain of delegating generators.
import sys

sys.setrecursionlimit(10**7)
N = 200_000

def relay(n):
    if n == 0:
        return (yield "bottom")
    return (yield from relay(n - 1)) + 1

gen = relay(N)
first = next(gen)
try:
    gen.send(10)
except StopIteration as stop:
    print(first, stop.value)
