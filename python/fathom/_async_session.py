"""A session for asyncio."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Generator, Mapping
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from typing import Any, NoReturn

from ._channel import LARGEST_PACKET, Broken, Channel, packets_of
from ._conversation import Conversation, OutputHandler
from ._errors import Error, UsageError
from ._options import Folder
from ._requests import DUMP, LIST_FILES, Limit, encode_reading, encode_writing, read_dump, read_paths, read_reply
from ._results import Result
from ._session_base import SessionBase
from ._tools import Functions
from ._wire import decode

SECONDS_PER_TURN = 0.001


class Bell:
    """Any thread may ring it."""

    def __init__(self) -> None:
        self.loop: asyncio.AbstractEventLoop | None = None
        self.event = asyncio.Event()

    def ring(self) -> None:
        if self.loop is not None:
            with suppress(RuntimeError):  # the loop has been closed
                self.loop.call_soon_threadsafe(self.event.set)


class AsyncSession(SessionBase):
    """As Session. AsyncPool.session() makes one. Tasks that share it take turns, on one event loop at a time."""

    def __init__(
        self, conversation: Conversation, description: bytes | None, load: Callable[[], bytes] | None = None
    ) -> None:
        """Without a description, its process is there already."""
        super().__init__(conversation)
        self._description = description
        self._begin_loading = load
        self._opening: Future[bytes | None] | None = None
        self._is_open = False
        self._end_of_turn = 0.0
        self._bell = Bell()
        conversation.wake = self._bell.ring
        self._turn = asyncio.Lock()
        # A run lets go of this while it waits for host functions, which may then reach its files.
        self._floor = asyncio.Lock()
        self._running_task: asyncio.Task[Any] | None = None

    async def run(
        self,
        code: str,
        inputs: Mapping[str, Any] | None = None,
        *,
        functions: Functions | None = None,
        stdin: str | bytes | None = None,
        time_limit: Limit = None,
        step_limit: Limit = None,
        wall_limit: Limit = None,
        on_output: OutputHandler | None = None,
    ) -> Result:
        """As Session.run(). Cancelling it stops the run, whose result is then `last_result`."""

        async def begin(channel: Channel) -> bytes:
            if functions:
                self._conversation.add_functions(functions)
            return self._conversation.begin(code, inputs, stdin, (time_limit, step_limit, wall_limit), on_output)

        return await self._converse(begin)

    async def resume(
        self, value: Any = None, *, error: BaseException | None = None, on_output: OutputHandler | None = None
    ) -> Result:
        async def begin(channel: Channel) -> bytes:
            request, answer = self._conversation.begin_resuming(value, error, on_output)
            await self._exchange(channel, request)
            return answer

        return await self._converse(begin)

    async def fork(self) -> "AsyncSession":
        await self._open()
        process = self._conversation.process
        process.refuse_on_cpython("fork")
        copies: list[Any] = []

        async def ask(channel: Channel) -> Any:
            copies.append(process.begin_fork())
            copies.append(self._conversation.copy_to(copies[0]))
            return decode(await self._receive(channel))

        try:
            read_reply(await self._request(ask), type(None))
        except OSError as error:
            raise Error(f"the session cannot fork: {error.strerror}") from None
        copy = await AsyncSession(copies[1], None)
        with copy._loading():
            while True:
                with suppress(BlockingIOError):
                    copies[0].accept_greeting(process)
                    return copy
                await self._wait_until_ready(copies[0].channel(), is_writing=False)

    async def dump(self) -> bytes:
        await self._open()
        self._conversation.process.refuse_on_cpython("dump")
        return read_dump(await self._ask(DUMP))

    async def write_file(self, path: Folder, contents: str | bytes) -> None:
        read_reply(await self._ask(encode_writing(path, contents)), type(None), path)

    async def read_file(self, path: Folder) -> bytes:
        contents: bytes = read_reply(await self._ask(encode_reading(path)), bytes, path)
        return contents

    async def list_files(self) -> list[str]:
        return read_paths(await self._ask(LIST_FILES))

    async def close(self) -> None:
        """Ends its process at once."""
        self._close()

    def __await__(self) -> Generator[Any, None, "AsyncSession"]:
        return self._open().__await__()

    async def __aenter__(self) -> "AsyncSession":
        return await self._open()

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    def __copy__(self, *_: object) -> NoReturn:
        raise TypeError("an async session cannot be copied without waiting: use `await session.fork()`")

    __deepcopy__ = __copy__

    async def _open(self) -> "AsyncSession":
        self._join_loop()
        if self._is_open or self.ended:
            return self
        conversation, process = self._conversation, self._conversation.process
        async with self._floor:
            if self._description is not None:
                self._opening = self._opening or process.open(self._description)
                reply = await asyncio.wrap_future(self._opening)
                try:
                    process.accept_opening(reply)
                except Exception:
                    process.end("it could not start")
                    raise
                self._description = None
            process.channel().socket.setblocking(False)
            if self._begin_loading is not None:
                with self._loading():
                    conversation.finish_loading(await self._exchange(process.channel(), self._begin_loading()))
                self._begin_loading = None
            self._is_open = True
        return self

    def _join_loop(self) -> None:
        loop = asyncio.get_running_loop()
        if loop is not self._bell.loop:
            if self._turn.locked() or self._floor.locked():
                raise UsageError("another event loop is using the session")
            self._bell.loop = self._conversation.workbench.loop = loop
            self._bell.event, self._turn, self._floor = asyncio.Event(), asyncio.Lock(), asyncio.Lock()

    async def _converse(self, begin: Callable[[Channel], Awaitable[bytes]]) -> Result:
        conversation = self._conversation
        is_own_task = self._running_task is not None and self._running_task is asyncio.current_task()
        if is_own_task or conversation.workbench.is_calling():
            raise UsageError("a host function cannot run code in the session that called it")
        await self._open()
        async with self._turn:
            await self._floor.acquire()
            has_floor = True
            channel = None
            try:
                channel = conversation.process.channel()
                self._running_task = asyncio.current_task()
                if conversation.is_unsettled or conversation.is_paused:
                    await self._settle(channel)
                step: bytes | Result | float = await begin(channel)
                while not isinstance(step, Result):
                    if isinstance(step, bytes):
                        step = conversation.hear(await self._exchange(channel, step))
                        continue
                    has_floor = False
                    self._floor.release()
                    await self._wait_for_bell(step)
                    has_floor = await self._floor.acquire()
                    conversation.process.channel()
                    step = conversation.look()
                return step
            except Broken as cause:
                return conversation.fail(cause)
            except BaseException as error:
                if channel is not None and conversation.is_unsettled:
                    conversation.interrupt()
                    if not isinstance(error, GeneratorExit):
                        has_floor = has_floor or await self._floor.acquire()
                        with suppress(Broken, Exception):  # the next call will find that it has ended
                            await self._settle(channel)
                raise
            finally:
                self._running_task = None
                if has_floor:
                    self._floor.release()

    async def _wait_for_bell(self, deadline: float) -> None:
        event = self._bell.event
        seconds = deadline - time.monotonic()
        timer = asyncio.get_running_loop().call_later(seconds, event.set) if seconds < 1e9 else None
        try:
            await event.wait()
        finally:
            if timer is not None:
                timer.cancel()
        event.clear()

    async def _settle(self, channel: Channel) -> None:
        conversation = self._conversation
        message = conversation.begin_settling() if conversation.must_settle() else None
        while conversation.is_unsettled:
            if message is not None:
                await self._send(channel, message)
            message = conversation.hear_while_settling(await self._receive(channel))
        conversation.process.channel()

    async def _ask(self, message: bytes) -> Any:
        return await self._request(partial(self._exchange, message=message))

    async def _request(self, ask: Callable[[Channel], Awaitable[Any]]) -> Any:
        await self._open()
        async with self._floor:
            channel = self._conversation.process.channel()
            with self._noticing_breaks():
                if self._running_task is None:
                    await self._settle(channel)
                with self._requesting():
                    return await ask(channel)

    async def _exchange(self, channel: Channel, message: bytes) -> Any:
        await self._send(channel, message)
        return decode(await self._receive(channel))

    async def _send(self, channel: Channel, message: bytes) -> None:
        for packet in packets_of(message):
            while True:
                try:
                    channel.socket.send(packet)
                    break
                except BlockingIOError:
                    await self._wait_until_ready(channel, is_writing=True)
                except ConnectionError:
                    return  # its last words may be waiting

    async def _receive(self, channel: Channel) -> bytes | bytearray:
        channel.spin()
        while True:
            # A stream of packets must not hold up the other tasks.
            if time.monotonic() > self._end_of_turn:
                await asyncio.sleep(0)
                self._end_of_turn = time.monotonic() + SECONDS_PER_TURN
            try:
                message = channel.assemble(channel.socket.recv(LARGEST_PACKET))
                if message is not None:
                    return message
                self._conversation.check_deadline()
            except (BlockingIOError, ConnectionResetError):
                await self._wait_until_ready(channel, is_writing=False)

    async def _wait_until_ready(self, channel: Channel, is_writing: bool) -> None:
        self._conversation.check_deadline()
        loop = asyncio.get_running_loop()
        ready: asyncio.Future[None] = loop.create_future()

        def wake() -> None:
            if not ready.done():
                ready.set_result(None)

        descriptor = channel.socket.fileno()
        (loop.add_writer if is_writing else loop.add_reader)(descriptor, wake)
        timer = loop.call_later(1, wake)
        try:
            await ready
        finally:
            timer.cancel()
            (loop.remove_writer if is_writing else loop.remove_reader)(descriptor)
