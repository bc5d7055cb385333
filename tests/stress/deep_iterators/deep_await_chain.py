# expect: ok 200000
# at a million levels: ok 1000000
# A chain of awaiting coroutines under asyncio.run.
import asyncio
import sys

sys.setrecursionlimit(10**7)
N = 200_000

async def descend(n):
    if n == 0:
        return 0
    return await descend(n - 1) + 1

print(asyncio.run(descend(N)))
