"""Running jobs from asyncio. Nothing here belongs to one event loop."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncGenerator, AsyncIterable, Iterable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any

from ._async_session import AsyncSession
from ._conversation import Conversation
from ._jobs import Dispatcher, Window, shared_dispatcher
from ._options import (
    Job,
    JobOptions,
    PoolOptions,
    RunOptions,
    SessionOptions,
    job_defaults,
    refuse_single_job,
    split_reach,
)
from ._process import Process
from ._requests import Limit
from ._results import Result
from ._session_base import USUAL_REPLAY_LIMIT, describe_session, options_for_loading
from ._tools import Functions

if TYPE_CHECKING:
    from typing_extensions import Unpack


class AsyncPool:
    """As Pool. Cancelling a call stops its job. A wrong option is raised by `async with`, or else by the first call."""

    def __init__(self, workers: int | None = None, **options: Unpack[PoolOptions]) -> None:
        self._dispatcher = Dispatcher(workers, options)
        self._submitted: set[asyncio.Task[Result]] = set()

    async def run(self, job: Job, /, **options: Unpack[JobOptions]) -> Result:
        return await run_on(self._dispatcher, job, dict(options))

    def submit(self, job: Job, /, **options: Unpack[JobOptions]) -> asyncio.Task[Result]:
        self._dispatcher.launcher.server()
        task = asyncio.get_running_loop().create_task(self.run(job, **options))
        self._submitted.add(task)
        task.add_done_callback(self._submitted.discard)
        return task

    async def map(
        self, jobs: Iterable[Job] | AsyncIterable[Job], /, **options: Unpack[JobOptions]
    ) -> AsyncGenerator[Result, None]:
        refuse_single_job(jobs)
        loop = asyncio.get_running_loop()
        replies: asyncio.Queue[tuple[int, bytes | None]] = asyncio.Queue()

        def notify(reply: tuple[int, bytes | None]) -> None:
            with suppress(RuntimeError):  # the loop has been closed
                loop.call_soon_threadsafe(replies.put_nowait, reply)

        source = aiter(jobs if isinstance(jobs, AsyncIterable) else one_by_one(jobs))
        defaults = job_defaults(options)
        window = Window(self._dispatcher, defaults, await count_workers(self._dispatcher), notify)
        try:
            while True:
                try:
                    while window.wants_job():
                        window.start(await anext(source))
                except Exception as error:
                    window.end_jobs(None if isinstance(error, StopAsyncIteration) else error)
                if result := window.take_result():
                    yield result
                elif window.is_over():
                    return
                else:
                    window.accept(*await replies.get())
                while not replies.empty():
                    window.accept(*replies.get_nowait())
        finally:
            window.cancel()

    def session(self, functions: Functions | None = None, **options: Unpack[SessionOptions]) -> AsyncSession:
        """It starts with `async with`, with `await`, or else with its first run."""
        description = describe_session(options)
        return AsyncSession(Conversation(Process(self._dispatcher), functions), description)

    def load(
        self,
        data: bytes,
        functions: Functions | None = None,
        *,
        replay_limit: Limit = USUAL_REPLAY_LIMIT,
        **options: Unpack[SessionOptions],
    ) -> AsyncSession:
        """It starts as session() does, and raises any DumpError then."""
        description = describe_session(options)
        conversation = Conversation(Process(self._dispatcher), functions)
        begin = partial(conversation.begin_loading, data, replay_limit, options_for_loading(options))
        return AsyncSession(conversation, description, begin)

    @property
    def closed(self) -> bool:
        return self._dispatcher.launcher.is_closed()

    async def close(self) -> None:
        await asyncio.to_thread(self._dispatcher.launcher.close)

    async def __aenter__(self) -> AsyncPool:
        try:
            await count_workers(self._dispatcher)
        except BaseException:
            await self.close()
            raise
        return self

    async def __aexit__(self, failure: type[BaseException] | None, *_: object) -> None:
        try:
            tasks = [task for task in self._submitted.copy() if task.get_loop() is asyncio.get_running_loop()]
            if failure is not None:
                for task in tasks:
                    task.cancel()
            if tasks:
                await asyncio.wait(tasks)
        finally:
            await self.close()


async def one_by_one(jobs: Iterable[Job]) -> AsyncGenerator[Job, None]:
    for job in jobs:
        yield job


async def count_workers(dispatcher: Dispatcher) -> int:
    """Once the server has started."""
    count = dispatcher.launcher.server().worker_count
    return count.result() if count.done() else await asyncio.wrap_future(count)


async def run_on(dispatcher: Dispatcher, job: Job, options: dict[str, Any]) -> Result:
    await count_workers(dispatcher)
    return await asyncio.wrap_future(dispatcher.submit(job, options))


async def run_async(job: Job, /, **options: Unpack[RunOptions]) -> Result:
    """As run()."""
    reach, rest = split_reach(options)
    if not reach:
        return await run_on(shared_dispatcher(), job, rest)
    async with AsyncPool(1, **reach) as pool:
        return await pool.run(job, **rest)
