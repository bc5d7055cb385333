# expect: ok 200000
# at a million levels: ok 1000000
# An attribute fetched through a stack of __getattr__ proxies.
import sys

sys.setrecursionlimit(10**7)
N = 200_000

class Core:
    hops = 0

class Proxy:
    def __init__(self, inner):
        self.inner = inner

    def __getattr__(self, name):
        return getattr(self.inner, name) + 1

thing = Core()
for _ in range(N):
    thing = Proxy(thing)
print(thing.hops)
