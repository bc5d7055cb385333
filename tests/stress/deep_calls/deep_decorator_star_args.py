# expect: ok 200000 200001
# at a million levels: ok 1000000 1000001
# Every level passes through a wrapper that forwards *args and **kwargs.
import sys

sys.setrecursionlimit(10**7)
N = 200_000

calls = [0]

def counted(func):
    def wrapper(*args, **kwargs):
        calls[0] += 1
        return func(*args, **kwargs)
    return wrapper

def walk(n, step=1):
    return 0 if n == 0 else step + walk(n - 1, step=step)

walk = counted(walk)
print(walk(N), calls[0])
