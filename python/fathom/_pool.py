"""Running jobs from ordinary code."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Future, wait
from queue import SimpleQueue
from typing import TYPE_CHECKING, Any

from ._conversation import Conversation
from ._jobs import Dispatcher, Window, conclude, shared_dispatcher
from ._options import (
    Job,
    JobOptions,
    PoolOptions,
    RunOptions,
    SessionOptions,
    encode_job,
    job_defaults,
    refuse_single_job,
    split_reach,
)
from ._process import Process
from ._requests import Limit
from ._results import Result
from ._session import Session
from ._session_base import USUAL_REPLAY_LIMIT, describe_session, options_for_loading
from ._tools import Functions

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Pool:
    """Warm, jailed workers, by default one for each core. Threads may share it.

    Limits, the seed, the prelude and the profile are defaults for its jobs and sessions. The rest apply to all.
    """

    def __init__(self, workers: int | None = None, **options: Unpack[PoolOptions]) -> None:
        self._dispatcher = Dispatcher(workers, options)
        self._submitted: dict[Future[Result], int] = {}  # each with the process that it belongs to
        try:
            self.workers = self._dispatcher.launcher.server().worker_count.result()
        except BaseException:
            self.close()
            raise

    def run(self, job: Job, /, **options: Unpack[JobOptions]) -> Result:
        """Runs a program, or a job as `fathom batch` takes it. Ctrl-C stops it."""
        return run_on(self._dispatcher, job, options)

    def submit(self, job: Job, /, **options: Unpack[JobOptions]) -> Future[Result]:
        """As run(), without waiting. Cancelling the future stops the job, also if it has begun."""
        future = self._dispatcher.submit(job, options)
        self._submitted[future] = os.getpid()
        future.add_done_callback(self._submitted.pop)
        return future

    def map(self, jobs: Iterable[Job], /, **options: Unpack[JobOptions]) -> Iterator[Result]:
        """A result for each job, in order. It takes jobs only as it needs them, and stops them when it is dropped."""
        self._dispatcher.launcher.server()
        refuse_single_job(jobs)
        return self._map(iter(jobs), job_defaults(options))

    def _map(self, jobs: Iterator[Job], defaults: dict[str, Any]) -> Iterator[Result]:
        replies: SimpleQueue[tuple[int, bytes | None]] = SimpleQueue()
        window = Window(self._dispatcher, defaults, self.workers, replies.put)
        try:
            while True:
                try:
                    while window.wants_job():
                        window.start(next(jobs))
                except Exception as error:
                    window.end_jobs(None if isinstance(error, StopIteration) else error)
                if result := window.take_result():
                    yield result
                elif window.is_over():
                    return
                else:
                    window.accept(*replies.get())
                while not replies.empty():
                    window.accept(*replies.get())
        finally:
            window.cancel()

    def session(self, functions: Functions | None = None, **options: Unpack[SessionOptions]) -> Session:
        """An interpreter whose state lasts between runs. It has a process of its own, and holds up no worker."""
        description = describe_session(options)
        process = Process(self._dispatcher)
        conversation = Conversation(process, functions)
        try:
            process.accept_opening(process.open(description).result())
        except BaseException:
            process.end("it could not start")
            raise
        return Session(conversation)

    def load(
        self,
        data: bytes,
        functions: Functions | None = None,
        *,
        replay_limit: Limit = USUAL_REPLAY_LIMIT,
        **options: Unpack[SessionOptions],
    ) -> Session:
        """The session that gave this dump, by a replay that calls no host function. Raises DumpError if it cannot."""
        fixed_options = options_for_loading(options)
        return self.session(functions, **options)._load(data, replay_limit, fixed_options)

    @property
    def closed(self) -> bool:
        return self._dispatcher.launcher.is_closed()

    def close(self) -> None:
        """Stops every job and session at once. Calls that wait for one raise PoolClosed or SessionEnded."""
        self._dispatcher.launcher.close()

    def __enter__(self) -> Pool:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        """Waits for the futures of submit(), unless an exception is on its way."""
        try:
            if failure is None:
                wait([future for future, owner in self._submitted.copy().items() if owner == os.getpid()])
        finally:
            self.close()


def run_on(dispatcher: Dispatcher, job: Job, options: Mapping[str, Any]) -> Result:
    body, labels = encode_job(job, job_defaults(options))
    replies: SimpleQueue[bytes | None] = SimpleQueue()
    cancel = dispatcher.start(body, 1, replies.put)
    try:
        reply = replies.get()
    except BaseException:
        cancel()
        raise
    return conclude(job, reply, labels)


def run(job: Job, /, **options: Unpack[RunOptions]) -> Result:
    """As Pool.run(), on a pool that the process keeps. With an option that only a pool has, it starts one."""
    reach, rest = split_reach(options)
    if not reach:
        return run_on(shared_dispatcher(), job, rest)
    with Pool(1, **reach) as pool:
        return pool.run(job, **rest)
