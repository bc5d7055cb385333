# expect: ok 200001 200002
# at a million levels: ok 1000001 1000002
# Every frame catches and re-raises; the traceback must hold them all.
import sys

sys.setrecursionlimit(10**7)
N = 200_000

caught = [0]

def dive(n):
    try:
        if n == 0:
            raise ValueError("bottom")
        dive(n - 1)
    except ValueError:
        caught[0] += 1
        raise

try:
    dive(N)
except ValueError as error:
    entries = 0
    entry = error.__traceback__
    while entry is not None:
        entries += 1
        entry = entry.tb_next
    print(caught[0], entries)
