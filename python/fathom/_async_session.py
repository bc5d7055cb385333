"""A session for asyncio."""

import asyncio
import time
from collections.abc import Generator, Mapping
from concurrent.futures import Future
from typing import Any

from ._channel import LARGEST_PACKET, Broken, Channel, packets_of
from ._conversation import Conversation, Functions, SessionBase
from ._errors import Stop, UsageError
from ._results import Result
from ._wire import decode

SECONDS_PER_TURN = 0.001


class AsyncSession(SessionBase):
    """As Session. AsyncPool.session() makes one. Tasks that share it take turns, on one event loop at a time."""

    def __init__(self, conversation: Conversation) -> None:
        super().__init__(conversation)
        self._opening: Future[bytes | None] | None = None
        self._is_open = False
        self._end_of_turn = 0.0
        self._loop: asyncio.AbstractEventLoop | None = None
        self._turn = asyncio.Lock()
        self._running_task: asyncio.Task[Any] | None = None

    async def run(
        self,
        code: str,
        inputs: Mapping[str, Any] | None = None,
        *,
        functions: Functions | None = None,
        stdin: str | bytes | None = None,
        time_limit: float | str | None = None,
        step_limit: float | str | None = None,
    ) -> Result:
        """As Session.run(). Cancelling it stops the run. Plain host functions are called on the event loop."""
        await self._open()
        conversation = self._conversation
        async with self._wait_for_turn():
            channel = conversation.channel()
            try:
                self._running_task = asyncio.current_task()
                if functions:
                    self._add_functions(functions)
                if conversation.is_unsettled:
                    await self._send(channel, conversation.begin_settling())
                    while not conversation.is_settled_by(await self._receive(channel)):
                        conversation.check_deadline()
                message = conversation.begin(code, inputs, stdin, time_limit, step_limit)
                while True:
                    await self._send(channel, message)
                    answer = decode(await self._receive(channel))
                    if type(answer) is list and answer and answer[0] == "done":
                        return conversation.finish(answer)
                    message = await self._call(answer)
            except Broken as cause:
                return conversation.fail(cause)
            except BaseException:
                conversation.interrupt()
                raise
            finally:
                self._running_task = None

    async def _open(self) -> "AsyncSession":
        if self._is_open or self.ended:
            return self
        if self._opening is None:
            self._opening = self._conversation.open()
        reply = await asyncio.wrap_future(self._opening)
        try:
            self._conversation.accept_opening(reply)
        except Exception:
            self._conversation.end("it could not start")
            raise
        self._conversation.channel().socket.setblocking(False)
        self._is_open = True
        return self

    def _wait_for_turn(self) -> asyncio.Lock:
        loop = asyncio.get_running_loop()
        if self._running_task is not None and self._running_task is asyncio.current_task():
            raise UsageError("a host function cannot run code in the session that called it")
        if loop is not self._loop:
            if self._turn.locked():
                raise UsageError("another event loop is using the session")
            self._loop, self._turn = loop, asyncio.Lock()
        return self._turn

    async def _call(self, answer: Any) -> bytes:
        conversation = self._conversation
        function = conversation.accept_call(answer)
        if function is None:
            return conversation.refuse_call()
        try:
            value = function(*answer[2], **answer[3])
            return conversation.answer_with(await value if hasattr(value, "__await__") else value)
        except (Exception, Stop) as error:
            return conversation.answer_with_error(error)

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

    async def close(self) -> None:
        """Ends its process at once."""
        self._conversation.end("it was closed")

    def __await__(self) -> Generator[Any, None, "AsyncSession"]:
        return self._open().__await__()

    async def __aenter__(self) -> "AsyncSession":
        return await self._open()

    async def __aexit__(self, *_: object) -> None:
        await self.close()
