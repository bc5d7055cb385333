# expect: ok
# Marking this holds more objects than the collector's worklist has room for.
import gc
chain = None
for number in range(20_000):
    chain = (*[(number,) for _ in range(250)], chain)
gc.collect()
litter = [[(-number,) for _ in range(250)] for number in range(2000)]
for number in reversed(range(20_000)):
    *values, chain = chain
    assert values == [(number,)] * 250
