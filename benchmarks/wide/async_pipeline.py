"""asyncio: producers and workers on bounded queues, with locks, futures, gather and cancellation."""
import asyncio


class Cache:
    def __init__(self):
        self.pending = {}
        self.limit = asyncio.Semaphore(8)

    async def load(self, key):
        async with self.limit:
            await asyncio.sleep(0)
            return key * key % 1009

    async def get(self, key):
        if key not in self.pending:
            self.pending[key] = asyncio.create_task(self.load(key))
        return await self.pending[key]


async def pages(first, count):
    for number in range(first, first + count):
        if number % 8 == 0:
            await asyncio.sleep(0)
        yield number


async def produce(queue, first):
    async for number in pages(first, 1500):
        await queue.put(number)


async def work(queue, cache, lock, totals):
    while True:
        number = await queue.get()
        parts = await asyncio.gather(cache.get(number), cache.get(number // 3))
        async with lock:
            totals[number % 4] += sum(parts)
        queue.task_done()


async def main():
    queue, cache, lock, totals = asyncio.Queue(64), Cache(), asyncio.Lock(), [0] * 4
    workers = [asyncio.create_task(work(queue, cache, lock, totals)) for _ in range(20)]
    async with asyncio.TaskGroup() as group:
        for first in range(0, 12000, 1500):
            group.create_task(produce(queue, first))
    await asyncio.wait_for(queue.join(), 600)
    for worker in workers:
        worker.cancel()
    outcomes = await asyncio.gather(*workers, return_exceptions=True)
    print(totals, len(cache.pending), {type(outcome).__name__ for outcome in outcomes})


asyncio.run(main())
