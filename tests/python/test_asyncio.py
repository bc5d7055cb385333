"""AsyncPool and its sessions."""

import asyncio
import unittest
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor

from package_harness import ENDLESS, TIMEOUT, is_busy

import fathom


class Asyncio(unittest.IsolatedAsyncioTestCase):
    async def asyncSetUp(self) -> None:
        asyncio.get_running_loop().set_debug(False)
        self.pool = fathom.AsyncPool(1, time_limit="none")
        self.addAsyncCleanup(self.pool.close)

    async def cancel_when_busy(self, task: "asyncio.Task[fathom.Result]") -> None:
        await asyncio.sleep(0.05)
        while not is_busy(self.pool):
            await asyncio.sleep(0.005)
        task.cancel()
        with self.assertRaises(asyncio.CancelledError):
            await task

    async def test_run(self) -> None:
        results = await asyncio.gather(
            fathom.run_async("print(0)"), self.pool.run("print(1)"), self.pool.submit("print(2)")
        )
        self.assertEqual([result.stdout for result in results], ["0\n", "1\n", "2\n"])
        with self.assertRaisesRegex(fathom.UsageError, "allow_read"):
            await fathom.run_async("", allow_read="/nowhere")

    async def test_map(self) -> None:
        async def jobs() -> AsyncIterator[fathom.Job]:
            for number in range(20):
                yield {"id": number, "code": ""}

        self.assertEqual([result.id async for result in self.pool.map(jobs())], list(range(20)))
        self.assertEqual([result.stdout async for result in self.pool.map(["print(input())"], stdin="a")], ["a\n"])

    async def test_cancelling_stops_a_job(self) -> None:
        async def first_of_map() -> fathom.Result:
            return await anext(self.pool.map([ENDLESS] * 3))

        await self.cancel_when_busy(self.pool.submit(ENDLESS))
        await self.cancel_when_busy(asyncio.create_task(first_of_map()))
        self.assertTrue((await asyncio.wait_for(self.pool.run(""), TIMEOUT)).ok)

    async def test_several_loops_share_a_pool(self) -> None:
        with ThreadPoolExecutor(3) as threads:
            results = threads.map(lambda number: asyncio.run(self.pool.run(f"print({number})")), range(6))
            self.assertEqual("".join(result.stdout for result in results), "0\n1\n2\n3\n4\n5\n")

    async def test_a_closed_pool(self) -> None:
        await self.pool.run("")
        task = self.pool.submit(ENDLESS)
        await asyncio.sleep(0)
        await self.pool.close()
        for call in (task, self.pool.run("")):
            with self.assertRaises(fathom.PoolClosed):
                await call

    async def test_session(self) -> None:
        async def double(text: str) -> str:
            await asyncio.sleep(0)
            return text * 2

        async def final(value: object) -> None:
            raise fathom.Stop(value)

        async with self.pool.session({"double": double, "size": len, "final": final}) as session:
            await session.run("x = double(text)", {"text": "a" * 10**6})
            results = await asyncio.gather(*(session.run(f"size(x) + {number}") for number in range(3)))
            self.assertEqual([result.value for result in results], [2_000_000, 2_000_001, 2_000_002])
            self.assertEqual((await session.run("final(1); 2")).value, 1)
            self.assertIn("cannot run code", (await session.run("again('')", functions={"again": session.run})).stderr)
        with self.assertRaises(fathom.SessionEnded):
            await session.run("")

    async def test_cancelling_leaves_a_session_usable(self) -> None:
        session = await self.pool.session({"wait": asyncio.sleep})
        await self.cancel_when_busy(asyncio.create_task(session.run("n = 0\nwhile True: n += 1")))
        self.assertGreater((await session.run("n")).value, 0)
        with self.assertRaises(asyncio.TimeoutError):
            await asyncio.wait_for(session.run("n = -1; wait(1000); n = -2"), 0.2)
        self.assertEqual((await session.run("n")).value, -1)
