"""Coroutines: under a scheduler of its own, and under asyncio."""
import asyncio
import contextlib
from collections import deque


class Pause:
    def __await__(self):
        yield


async def brew(cups):
    if cups % 4 == 0:
        await Pause()
    return cups if cups < 2 else await brew(cups // 2) + await brew(cups // 3)


async def ticks(count):
    for tick in range(count):
        yield tick


@contextlib.asynccontextmanager
async def shift(log):
    log.append("in")
    try:
        yield log
    finally:
        log.pop()


async def waiter(orders):
    served = 0
    async for order in ticks(orders):
        async with shift([]) as log:
            served += await brew(order) + len(log)
    return served


ready, total = deque(waiter(orders) for orders in range(20, 170)), 0
while ready:
    coroutine = ready.popleft()
    try:
        coroutine.send(None)
    except StopIteration as stop:
        total += stop.value
    else:
        ready.append(coroutine)


async def runner(baton, laps):
    await baton.wait()
    for _ in range(laps):
        await asyncio.sleep(0)
    return laps


async def relay():
    baton = asyncio.Event()
    asyncio.get_running_loop().call_soon(baton.set)
    return sum(await asyncio.gather(*(runner(baton, n % 5) for n in range(6000))))


print(total, asyncio.run(relay()))
