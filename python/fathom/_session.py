"""A session for ordinary code. It talks straight to its process: a run is one write and one read."""

import asyncio
import socket
import struct
import threading
import weakref
from collections.abc import Awaitable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from ._channel import LARGEST_PACKET, WHOLE, Broken, Channel, packets_of
from ._conversation import Conversation, Functions, SessionBase
from ._errors import Stop, UsageError
from ._results import Result
from ._wire import decode

# The kernel ends a wait after this long, so that the deadline costs no system call of its own.
ONE_SECOND = struct.pack("@ll", 1, 0)


class Session(SessionBase):
    """An interpreter whose state lasts between runs. Pool.session() makes one. Threads that share it take turns."""

    def __init__(self, conversation: Conversation) -> None:
        super().__init__(conversation)
        self._turn = threading.RLock()
        self._is_running = False
        self._loop: asyncio.AbstractEventLoop | None = None
        for option in (socket.SO_RCVTIMEO, socket.SO_SNDTIMEO):
            conversation.channel().socket.setsockopt(socket.SOL_SOCKET, option, ONE_SECOND)

    def run(
        self,
        code: str,
        inputs: Mapping[str, Any] | None = None,
        *,
        functions: Functions | None = None,
        stdin: str | bytes | None = None,
        time_limit: float | str | None = None,
        step_limit: float | str | None = None,
    ) -> Result:
        """Runs the code, after making each of `inputs` a global. The result's `value` is its last expression's.

        Ctrl-C stops the run, and the session goes on with what that had changed.
        """
        conversation = self._conversation
        channel = conversation.channel()
        with self._turn:
            if self._is_running:
                raise UsageError("a host function cannot run code in the session that called it")
            try:
                self._is_running = True
                if functions:
                    self._add_functions(functions)
                if conversation.is_unsettled:
                    self._send(channel, conversation.begin_settling())
                    while not conversation.is_settled_by(self._receive(channel)):
                        conversation.check_deadline()
                message = conversation.begin(code, inputs, stdin, time_limit, step_limit)
                while True:
                    self._send(channel, message)
                    answer = decode(self._receive(channel))
                    if type(answer) is list and answer and answer[0] == "done":
                        return conversation.finish(answer)
                    message = self._call(answer)
            except Broken as cause:
                return conversation.fail(cause)
            except BaseException:
                conversation.interrupt()
                raise
            finally:
                self._is_running = False

    def _call(self, answer: Any) -> bytes:
        conversation = self._conversation
        function = conversation.accept_call(answer)
        if function is None:
            return conversation.refuse_call()
        try:
            value = function(*answer[2], **answer[3])
            return conversation.answer_with(self._wait_for(value) if hasattr(value, "__await__") else value)
        except (Exception, Stop) as error:
            return conversation.answer_with_error(error)

    def _wait_for(self, awaitable: Awaitable[Any]) -> Any:
        """On a loop that lasts as long as the session, since what async functions keep often belongs to one."""

        async def wait() -> Any:
            return await awaitable

        if self._loop is None:
            self._loop = asyncio.new_event_loop()
            weakref.finalize(self, self._loop.close)
        task = self._loop.create_task(wait())
        # This thread may be running a loop already, as a notebook's is.
        with ThreadPoolExecutor(1) as helper:
            try:
                return helper.submit(self._loop.run_until_complete, task).result()
            finally:
                self._loop.call_soon_threadsafe(task.cancel)

    def _send(self, channel: Channel, message: bytes) -> None:
        for packet in (WHOLE + message,) if len(message) < LARGEST_PACKET else packets_of(message):
            while True:
                try:
                    channel.socket.send(packet)
                    break
                except BlockingIOError:
                    self._conversation.check_deadline()
                except ConnectionError:
                    return  # its last words may be waiting

    def _receive(self, channel: Channel) -> bytes | bytearray:
        channel.spin()
        while True:
            try:
                message = channel.assemble(channel.socket.recv(LARGEST_PACKET))
                if message is not None:
                    return message
            except (BlockingIOError, ConnectionResetError):
                pass  # after a reset come the packets that are left, and then the end
            self._conversation.check_deadline()

    def close(self) -> None:
        """Ends its process at once."""
        self._conversation.end("it was closed")

    def __enter__(self) -> "Session":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
