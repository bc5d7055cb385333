"""An lru_cache whose keys differ in length, collide, are evicted, and change the cache as they are compared."""

import random
from functools import lru_cache


class Meddler:
    def __hash__(self):
        return 7

    def __eq__(self, other):
        echo.cache_clear()
        return False


chooser = random.Random(1)
for limit in 1, 2, 50, None:
    echo = lru_cache(limit)(lambda *parts, **named: (parts, named))
    for _ in range(6000):
        parts = tuple(chooser.choice([-1, -2, 0, 5, "a", (1, 2), 2**70]) for _ in range(chooser.randrange(4)))
        named = {"key": 1} if chooser.random() < 0.2 else {}
        assert echo(*parts, **named) == (parts, named)
    print(echo.cache_info())
    for _ in range(3):
        echo(Meddler(), 1)
    print(echo(1, 2), echo(1.0, 2), echo.cache_info().currsize <= 3)
# expect: CacheInfo(hits=290, misses=5710, maxsize=1, currsize=1)
# expect: ((1, 2), {}) ((1, 2), {}) True
# expect: CacheInfo(hits=560, misses=5440, maxsize=2, currsize=2)
# expect: ((1, 2), {}) ((1, 2), {}) True
# expect: CacheInfo(hits=3110, misses=2890, maxsize=50, currsize=50)
# expect: ((1, 2), {}) ((1, 2), {}) True
# expect: CacheInfo(hits=5339, misses=661, maxsize=None, currsize=661)
# expect: ((1, 2), {}) ((1, 2), {}) True
