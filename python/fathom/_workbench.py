"""Where host functions run that the thread of run() does not call itself: on other threads, or on an event loop."""

import asyncio
import contextvars
import inspect
import threading
import weakref
from collections.abc import Awaitable, Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any

MOST_THREADS = 64

# It gets whether the function raised, and its value or its exception. It may be called on any thread.
Finish = Callable[[bool, Any], None]
Cancel = Callable[[], object]

# The sessions whose host function this is.
callers: contextvars.ContextVar[tuple[object, ...]] = contextvars.ContextVar("callers", default=())


async def await_value(value: Awaitable[Any], finish: Finish, context: contextvars.Context) -> None:
    callers.set(context[callers])
    try:
        result = await value
    except BaseException as error:
        finish(True, error)
    else:
        finish(False, result)


def run_until_stopped(loop: asyncio.AbstractEventLoop) -> None:
    try:
        loop.run_forever()
    finally:
        loop.close()


class Workbench:
    def __init__(self, owner: object) -> None:
        self._owner = weakref.ref(owner)
        self._threads: ThreadPoolExecutor | None = None
        self._lock = threading.Lock()
        # The caller's, for an async session. Any other has one of its own for life, since what async functions keep
        # often belongs to one loop.
        self.loop: asyncio.AbstractEventLoop | None = None

    def start(self, function: Callable[..., Any], args: list[Any], kwargs: dict[str, Any], finish: Finish) -> Cancel:
        """A plain function that has begun cannot be cancelled, and its answer is dropped."""
        context = self._make_context()
        later: list[Cancel] = []

        def work() -> None:
            try:
                value = function(*args, **kwargs)
            except BaseException as error:
                return finish(True, error)
            if hasattr(value, "__await__"):
                later.append(self.start_awaiting(value, finish))
            else:
                finish(False, value)

        if inspect.iscoroutinefunction(function):
            context.run(work)
            return later[0] if later else lambda: None
        if self._threads is None:
            self._threads = ThreadPoolExecutor(MOST_THREADS, "fathom-tool")
        future = self._threads.submit(context.run, work)
        return lambda: future.cancel() or [cancel() for cancel in later]

    def start_awaiting(self, value: Awaitable[Any], finish: Finish) -> Cancel:
        future: Future[None] = asyncio.run_coroutine_threadsafe(
            await_value(value, finish, self._make_context()), self._find_loop()
        )
        return partial(cancel_quietly, future)

    def _make_context(self) -> contextvars.Context:
        context = contextvars.copy_context()
        context.run(callers.set, (*callers.get(), self._owner))
        return context

    def is_calling(self) -> bool:
        """Whether this code works for one of its host functions."""
        return self._owner in callers.get()

    def _find_loop(self) -> asyncio.AbstractEventLoop:
        with self._lock:
            if self.loop is None:
                loop = self.loop = asyncio.new_event_loop()
                threading.Thread(target=run_until_stopped, args=(loop,), name="fathom-tools", daemon=True).start()
                weakref.finalize(self, loop.call_soon_threadsafe, loop.stop).atexit = False
            return self.loop


def cancel_quietly(future: "Future[None]") -> None:
    with suppress(RuntimeError):  # its loop has been closed
        future.cancel()
