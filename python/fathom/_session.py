"""A session for ordinary code. It talks straight to its process: a run is one write and one read."""

import socket
import struct
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from ._channel import LARGEST_PACKET, WHOLE, Broken, Channel, packets_of
from ._conversation import Conversation, OutputHandler
from ._errors import Error, UsageError
from ._options import Folder
from ._requests import DUMP, LIST_FILES, Limit, encode_reading, encode_writing, read_dump, read_paths, read_reply
from ._results import Result
from ._session_base import SessionBase
from ._tools import Functions
from ._wire import decode

# The kernel ends a wait after this long, so that the deadline costs no system call of its own.
ONE_SECOND = struct.pack("@ll", 1, 0)


class Session(SessionBase):
    """An interpreter whose state lasts between runs. Pool.session() makes one. Threads that share it take turns."""

    def __init__(self, conversation: Conversation) -> None:
        super().__init__(conversation)
        self._turn = threading.RLock()
        # A run lets go of this while it waits for host functions, which may then reach its files.
        self._floor = threading.RLock()
        self._is_running = False
        self._has_news = threading.Event()
        conversation.wake = self._has_news.set
        for option in (socket.SO_RCVTIMEO, socket.SO_SNDTIMEO):
            conversation.process.channel().socket.setsockopt(socket.SOL_SOCKET, option, ONE_SECOND)

    def run(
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
        """Runs the code, after making each of `inputs` a global. The result's `value` is its last expression's.

        Ctrl-C stops the run, and the session goes on with what that had changed.
        """

        def begin(channel: Channel) -> bytes:
            if functions:
                self._conversation.add_functions(functions)
            return self._conversation.begin(code, inputs, stdin, (time_limit, step_limit, wall_limit), on_output)

        return self._converse(begin)

    def resume(
        self, value: Any = None, *, error: BaseException | None = None, on_output: OutputHandler | None = None
    ) -> Result:
        """Goes on with a paused run. Its call returns the value, or raises the error."""

        def begin(channel: Channel) -> bytes:
            request, answer = self._conversation.begin_resuming(value, error, on_output)
            self._exchange(channel, request)
            return answer

        return self._converse(begin)

    def fork(self) -> "Session":
        """An independent copy, with its private files and its host functions. That of a paused session is paused."""
        process = self._conversation.process
        process.refuse_on_cpython("fork")
        copies: list[Any] = []

        def ask(channel: Channel) -> Any:
            copies.append(process.begin_fork())
            copies.append(self._conversation.copy_to(copies[0]))
            return decode(self._receive(channel))

        try:
            read_reply(self._request(ask), type(None))
        except OSError as error:
            raise Error(f"the session cannot fork: {error.strerror}") from None
        copy = Session(copies[1])
        with copy._loading():
            while True:
                with suppress(BlockingIOError):
                    copies[0].accept_greeting(process)
                    return copy
                self._conversation.check_deadline()

    def dump(self) -> bytes:
        """What Pool.load() makes an equal session of, in any process. The session goes on."""
        self._conversation.process.refuse_on_cpython("dump")
        return read_dump(self._ask(DUMP))

    def write_file(self, path: Folder, contents: str | bytes) -> None:
        """At any path, with the folders that lead to it. Outside the grants, the file is private and in memory."""
        read_reply(self._ask(encode_writing(path, contents)), type(None), path)

    def read_file(self, path: Folder) -> bytes:
        contents: bytes = read_reply(self._ask(encode_reading(path)), bytes, path)
        return contents

    def list_files(self) -> list[str]:
        """The absolute paths of its private files, in order."""
        return read_paths(self._ask(LIST_FILES))

    def close(self) -> None:
        """Ends its process at once."""
        self._close()

    def __enter__(self) -> "Session":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __copy__(self) -> "Session":
        return self.fork()

    def __deepcopy__(self, _memo: object) -> "Session":
        return self.fork()

    def _load(self, data: bytes, replay_limit: Limit, fixed_options: list[str]) -> "Session":
        with self._loading():
            message = self._conversation.begin_loading(data, replay_limit, fixed_options)
            self._conversation.finish_loading(self._exchange(self._conversation.process.channel(), message))
        return self

    def _converse(self, begin: Callable[[Channel], bytes]) -> Result:
        conversation = self._conversation
        channel = conversation.process.channel()
        if conversation.workbench.is_calling():
            raise UsageError("a host function cannot run code in the session that called it")
        with self._turn, self._floor:
            if self._is_running:
                raise UsageError("a host function cannot run code in the session that called it")
            try:
                self._is_running = True
                if conversation.is_unsettled or conversation.is_paused:
                    self._settle(channel)
                step: bytes | Result | float = begin(channel)
                while not isinstance(step, Result):
                    step = conversation.hear(self._exchange(channel, step)) if type(step) is bytes else self._wait(step)
                return step
            except Broken as cause:
                return conversation.fail(cause)
            except BaseException:
                with suppress(Broken, Exception):  # the next call will find that it has ended
                    if conversation.is_unsettled:
                        self._settle(channel)
                raise
            finally:
                self._is_running = False

    def _wait(self, deadline: Any) -> bytes | float:
        self._floor.release()
        try:
            self._has_news.wait(min(deadline - time.monotonic(), threading.TIMEOUT_MAX))
        finally:
            self._floor.acquire()
        self._has_news.clear()
        self._conversation.process.channel()
        return self._conversation.look()

    def _settle(self, channel: Channel) -> None:
        conversation = self._conversation
        message = conversation.begin_settling() if conversation.must_settle() else None
        while conversation.is_unsettled:
            if message is not None:
                self._send(channel, message)
            message = conversation.hear_while_settling(self._receive(channel))
        conversation.process.channel()

    def _ask(self, message: bytes) -> Any:
        return self._request(lambda channel: self._exchange(channel, message))

    def _request(self, ask: Callable[[Channel], Any]) -> Any:
        with self._floor:
            channel = self._conversation.process.channel()
            with self._noticing_breaks():
                if not self._is_running:
                    self._settle(channel)
                with self._requesting():
                    return ask(channel)

    def _exchange(self, channel: Channel, message: bytes) -> Any:
        self._send(channel, message)
        return decode(self._receive(channel))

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
