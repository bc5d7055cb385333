# What lru_cache counts as the same call, and which entry it evicts.
from functools import cache, lru_cache


def show_error(action):
    try:
        action()
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


@cache
def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


print(fibonacci(90), fibonacci.cache_info())
# expect: 2880067194370816120 CacheInfo(hits=88, misses=91, maxsize=None, currsize=91)


@lru_cache(maxsize=2)
def echo(*arguments, **keywords):
    return arguments, keywords


print(echo(1, 2), echo(1.0, 2), echo(1), echo(1.0), echo(1), echo(x=1), echo(1), echo(1, 2.0))
# expect: ((1, 2), {}) ((1, 2), {}) ((1,), {}) ((1.0,), {}) ((1,), {}) ((), {'x': 1}) ((1,), {}) ((1, 2.0), {})
print(echo.cache_info())  # expect: CacheInfo(hits=3, misses=5, maxsize=2, currsize=2)
echo.cache_clear()
typed = lru_cache(typed=True)(repr)
print(echo.cache_info(), typed(1.0), typed(True))
# expect: CacheInfo(hits=0, misses=0, maxsize=2, currsize=0) 1.0 True
show_error(lambda: echo([]))  # expect: TypeError: unhashable type: 'list'
