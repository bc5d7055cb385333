"""The life of a session's process, as its caller sees it."""

import json
import math
import socket
import struct
import weakref
from concurrent.futures import Future
from typing import Any

from ._channel import LARGEST_PACKET, WHOLE, Broken, Channel
from ._errors import Error, SessionEnded, UsageError
from ._jobs import Dispatcher
from ._options import in_python_terms
from ._server import Server
from ._wire import LARGEST_MESSAGE, Encoder

CREDENTIALS = struct.Struct("=iII")
NO_LIMIT = (1 << 64) - 1


class Process:
    def __init__(self, dispatcher: Dispatcher, server: Server | None = None) -> None:
        self.dispatcher = dispatcher  # which keeps the pool open
        self._server = server or dispatcher.launcher.server()
        self._ticket = self._server.new_ticket()
        self._channel: Channel | None = None
        self._kill = weakref.finalize(self, self._server.cancel, self._ticket)
        self._ending: str | None = None
        self._facts: dict[str, Any] = {}
        self.usual_seconds = math.inf
        self.value_limit = LARGEST_MESSAGE
        self.call_limit = NO_LIMIT
        self.is_cpython = False

    def open(self, description: bytes) -> "Future[bytes | None]":
        reply: Future[bytes | None] = Future()
        reply.set_running_or_notify_cancel()
        self._channel, theirs = Channel.create()
        with theirs:
            self._server.give_socket(self._ticket, theirs)
        if not self._server.ask(b"s", self._ticket, 0, description, reply.set_result):
            reply.set_result(None)
        return reply

    def accept_opening(self, reply: bytes | None) -> None:
        facts: dict[str, Any] = json.loads(reply) if reply is not None else {"detail": "Its pool has ended."}
        if "error" in facts:
            raise UsageError(in_python_terms(facts["error"]))
        if "detail" in facts:
            raise Error(f"The session could not start. {facts['detail']}")
        self._facts = facts
        self.is_cpython = facts.get("engine") == "cpython"
        self.narrow(facts["time_limit"], facts["value_limit"], facts["call_limit"])
        self.expect_reply(False)

    def narrow(self, nanoseconds: int | None, value_limit: int | None, call_limit: int | None) -> None:
        self.usual_seconds = min(self.usual_seconds, math.inf if nanoseconds is None else nanoseconds / 1e9)
        self.value_limit = min(self.value_limit, NO_LIMIT if value_limit is None else value_limit)
        self.call_limit = min(self.call_limit, NO_LIMIT if call_limit is None else call_limit)

    def expect_reply(self, is_long: bool) -> None:
        """One with a file or a dump is longer than a run's messages may be."""
        self.channel().longest_message = self._facts["longest_reply" if is_long else "longest_message"]

    def refuse_on_cpython(self, feature: str) -> None:
        if self.is_cpython:
            raise UsageError(f"a session on the cpython engine has no {feature}(): only one on Fathom can be copied")

    def begin_fork(self) -> "Process":
        """The answer to this comes on its own channel, and the copy's greeting on the copy's."""
        copy = Process(self.dispatcher, self._server)
        copy._channel, theirs = Channel.create()
        copy._facts = self._facts
        copy.usual_seconds, copy.value_limit, copy.call_limit = self.usual_seconds, self.value_limit, self.call_limit
        copy.expect_reply(False)
        copy._channel.socket.setsockopt(socket.SOL_SOCKET, socket.SO_PASSCRED, 1)
        with theirs:
            try:
                request = Encoder().finish(f'["fork","{self._facts["fork_key"]}"]')
                socket.send_fds(self.channel().socket, [WHOLE + request], [theirs.fileno()])
            except ConnectionError:
                raise Broken("was killed") from None
        return copy

    def accept_greeting(self, original: "Process") -> None:
        """The kernel says which process has sent it. The original could name any."""
        end = self.channel().socket
        greeting, details, _, _ = end.recvmsg(LARGEST_PACKET, socket.CMSG_SPACE(CREDENTIALS.size))
        if not greeting or [each[:2] for each in details] != [(socket.SOL_SOCKET, socket.SCM_CREDENTIALS)]:
            raise Error("the session's fork died as it started")
        end.setsockopt(socket.SOL_SOCKET, socket.SO_PASSCRED, 0)
        self._server.adopt_fork(self._ticket, CREDENTIALS.unpack(details[0][2])[0], original._ticket)

    def ending(self) -> str | None:
        """Why it can run no more."""
        if self._ending is None and self._server.is_closed:
            self.end("its pool was closed")
        if self._ending is None and self._channel is not None and self._channel.is_inherited:
            self.end("it belongs to the parent of this process")
        return self._ending

    def channel(self) -> Channel:
        channel = self._channel
        if self.ending() is not None or channel is None:
            raise SessionEnded(f"the session has ended: {self._ending}")
        return channel

    def end(self, reason: str) -> None:
        self._ending = self._ending or reason
        self._kill()
        channel, self._channel = self._channel, None
        if channel is not None:
            channel.shut_down()

    def interrupt(self, run_number: int) -> None:
        self._server.interrupt(self._ticket, run_number)
