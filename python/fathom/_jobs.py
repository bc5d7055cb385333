"""What Pool and AsyncPool share: handing a job to the server, and keeping a stream of jobs in order."""

import weakref
from collections.abc import Callable, Mapping
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from functools import cache, partial
from typing import Any

from ._errors import Error, PoolClosed, UsageError
from ._options import Job, encode_job, in_python_terms, job_defaults, make_command
from ._results import Result, parse_result
from ._server import Delivery, Launcher, Server

Cancel = Callable[[], None]


class Whereabouts:
    """Of a job. It is apart from the Submission, so that a future which is done keeps neither its job nor its pool."""

    def __init__(self) -> None:
        self.cancel_there: Cancel = lambda: None
        self.is_cancelled = False

    def cancel(self) -> None:
        """It takes no lock, so the garbage collector may call it at any time."""
        self.is_cancelled = True
        self.cancel_there()


class Submission:
    """One job, which passes to the next server if its own dies before beginning it."""

    MOST_FRUITLESS_SERVERS = 3

    def __init__(self, launcher: Launcher, body: bytes, line: int, delivery: Delivery) -> None:
        self._launcher = launcher
        self._body = body
        self._line = line
        self._delivery = delivery
        self._server: Server | None = None
        self._fruitless_count = 0
        self.whereabouts = Whereabouts()

    def send(self) -> None:
        while self._fruitless_count < self.MOST_FRUITLESS_SERVERS:
            server = self._server = self._launcher.server()
            ticket = server.new_ticket()
            self.whereabouts.cancel_there = partial(server.cancel, ticket)
            try:
                if server.ask(b"j", ticket, self._line, self._body, self._delivery, self._retry):
                    if self.whereabouts.is_cancelled:  # while it was between two servers
                        server.cancel(ticket)
                    return
            except BaseException:
                server.cancel(ticket)
                raise
            self._fruitless_count += 1
        raise Error("the pool's process dies as it starts")

    def _retry(self) -> bool:
        # A long queue may outlast any number of servers, so long as each gets on with it.
        if self._server is not None and not self._server.has_begun_jobs:
            self._fruitless_count += 1
        try:
            self.send()
        except PoolClosed:
            self._delivery(None)
        except (Error, OSError, RuntimeError):  # there is no new process, or no thread for it
            return False
        return True


class Dispatcher:
    """The pool closes when nothing refers to this any more. Futures, streams and sessions all do."""

    def __init__(self, workers: int | None, options: Mapping[str, Any]) -> None:
        self.launcher = Launcher(make_command(workers, options))
        weakref.finalize(self, self.launcher.close)

    def start(self, body: bytes, line: int, delivery: Delivery) -> Cancel:
        submission = Submission(self.launcher, body, line, delivery)
        submission.send()
        return submission.whereabouts.cancel

    def submit(self, job: Job, options: Mapping[str, Any]) -> "Future[Result]":
        """The future never counts as running, so that it can be cancelled until it is done."""
        body, labels = encode_job(job, job_defaults(options))
        future: Future[Result] = Future()

        def deliver(reply: bytes | None, _kept_open: object = self) -> None:
            with suppress(InvalidStateError):  # it was cancelled meanwhile
                try:
                    future.set_result(conclude(job, reply, labels))
                except Exception as error:
                    future.set_exception(error)

        cancel = self.start(body, 1, deliver)

        def note_end(ended: "Future[Result]") -> None:
            if ended.cancelled():
                cancel()
                ended.set_running_or_notify_cancel()

        future.add_done_callback(note_end)
        return future


def conclude(job: Job, reply: bytes | None, labels: dict[str, Any]) -> Result:
    """A job that is wrong has a result, as in a batch. A keyword argument that is wrong is misuse."""
    if reply is None:
        raise PoolClosed("the pool was closed before the job had ended")
    result = parse_result(reply, labels)
    if result.status == "invalid_job" and isinstance(job, str):
        raise UsageError(in_python_terms(result.detail or ""))
    return result


class Window:
    """The jobs of one map() that have been started and not yet handed on."""

    JOBS_PER_WORKER = 4
    # How far the others may run ahead of a slow job.
    MOST_WAITING_BYTES = 64 << 20
    BYTES_PER_RESULT = 4096

    def __init__(
        self,
        dispatcher: Dispatcher,
        defaults: dict[str, Any],
        workers: int,
        notify: Callable[[tuple[int, bytes | None]], object],
    ) -> None:
        """Whatever `notify` gets must come back to accept(), on the thread that does the rest."""
        self._dispatcher = dispatcher
        self._defaults = defaults
        self._most_running = self.JOBS_PER_WORKER * workers
        self._notify = notify
        self._labels: dict[int, dict[str, Any]] = {}
        self._running: dict[int, Cancel] = {}
        self._waiting: dict[int, bytes] = {}
        self._waiting_bytes = 0
        self._handed_on = 0
        self._has_more_jobs = True
        self._failure: Exception | None = None

    def wants_job(self) -> bool:
        if not self._has_more_jobs or len(self._running) >= self._most_running:
            return False
        # While the caller is the slower, running further ahead would gain nothing.
        if self._handed_on + 1 in self._waiting and len(self._labels) >= 2 * self._most_running:
            return False
        return self._waiting_bytes < self.MOST_WAITING_BYTES

    def start(self, job: Job) -> None:
        body, labels = encode_job(job, self._defaults)
        line = self._handed_on + len(self._labels) + 1
        notify = self._notify
        self._running[line] = self._dispatcher.start(body, line, lambda reply: notify((line, reply)))
        self._labels[line] = labels

    def end_jobs(self, failure: Exception | None = None) -> None:
        """The failure is raised after the results of the jobs before it."""
        self._has_more_jobs = False
        self._failure = failure

    def accept(self, line: int, reply: bytes | None) -> None:
        if reply is None:
            raise PoolClosed("the pool was closed before the jobs had ended")
        del self._running[line]
        self._waiting[line] = reply
        self._waiting_bytes += len(reply) + self.BYTES_PER_RESULT

    def take_result(self) -> Result | None:
        reply = self._waiting.pop(self._handed_on + 1, None)
        if reply is None:
            return None
        self._handed_on += 1
        self._waiting_bytes -= len(reply) + self.BYTES_PER_RESULT
        return parse_result(reply, self._labels.pop(self._handed_on))

    def is_over(self) -> bool:
        if self._has_more_jobs or self._labels:
            return False
        if self._failure is not None:
            raise self._failure
        return True

    def cancel(self) -> None:
        # The newest first, or a worker would start each just before it is cancelled.
        for cancel in reversed(self._running.values()):
            cancel()


@cache
def shared_dispatcher() -> Dispatcher:
    """Of run() and run_async(). If two threads make one at once, the other closes after its job."""
    return Dispatcher(None, {})
