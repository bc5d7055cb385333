"""The process that runs a pool's jobs. src/pools/pool_server.h describes what is said to it."""

import itertools
import json
import os
import socket
import struct
import subprocess
import tempfile
import threading
import weakref
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from typing import TypeVar

from ._binary import binary_path
from ._channel import LARGEST_PACKET, WHOLE, Broken, Channel, packets_of
from ._errors import Error, PoolClosed, UsageError
from ._options import Command, in_python_terms
from ._results import EXIT_INTERNAL_ERROR

REQUEST = struct.Struct("=cQQ")
REPLY = struct.Struct("=Q")
SECONDS_TO_CLOSE = 5

Received = TypeVar("Received")

# It gets the reply, or None if the pool was closed first. It is called once at most, on any thread.
Delivery = Callable[[bytes | None], object]
# It is called in place of the delivery if the process died before it began the job. False if it gives up.
Retry = Callable[[], bool]


def start_process(command: Command, channel: socket.socket) -> "subprocess.Popen[bytes]":
    with ExitStack() as files:
        descriptors = []
        if command.prelude is not None:
            prelude = files.enter_context(tempfile.TemporaryFile())
            prelude.write(command.prelude.encode(errors="surrogateescape"))
            prelude.flush()
            descriptors.append(prelude.fileno())
        try:
            return subprocess.Popen(
                [binary_path(), "--internal-pool", *command.arguments]
                + [f"--prelude=/proc/self/fd/{descriptor}" for descriptor in descriptors],
                stdin=channel.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                pass_fds=descriptors,
                env=command.environment,
                start_new_session=True,  # out of the reach of Ctrl-C
            )
        except OSError as error:
            raise Error(f"can't start the fathom command: {error}") from None


def despite_reset(receive: Callable[..., Received], *arguments: object) -> Received:
    """A process that dies with requests unread causes a reset, after which come the packets that it had sent."""
    try:
        return receive(*arguments)
    except ConnectionResetError:
        return receive(*arguments)


def take_tickets(descriptor: int) -> set[int]:
    """Those in the file of src/pools/begun_jobs.h, which it closes."""
    with open(descriptor, "rb") as file:
        return {ticket for (ticket,) in REPLY.iter_unpack(file.read()) if ticket != 0}


class Server:
    """One life of the process. A thread reads its replies, so Ctrl-C never falls in the middle of one."""

    def __init__(self, command: Command) -> None:
        self._channel, theirs = Channel.create()
        with theirs:
            self._process = start_process(command, theirs)
        self.worker_count: Future[int] = Future()
        self.worker_count.set_running_or_notify_cancel()  # so that one who waits cannot cancel it for all
        self._tickets = itertools.count(1)
        self._deliveries: dict[int, tuple[Delivery, Retry | None]] = {}
        self.has_begun_jobs = False  # known once it has gone
        self._sending = threading.Lock()
        self.is_closed = False
        self._is_gone = False
        self._reader = threading.Thread(target=self._read, name="fathom-pool", daemon=True)
        self._reader.start()

    def is_usable(self) -> bool:
        return not self._is_gone and not self._channel.is_inherited

    def new_ticket(self) -> int:
        return next(self._tickets)

    def ask(
        self, letter: bytes, ticket: int, number: int, body: bytes, delivery: Delivery, retry: Retry | None = None
    ) -> bool:
        """False, with no delivery, if the process had gone."""
        self._deliveries[ticket] = delivery, retry
        with suppress(OSError), self._sending:
            for packet in packets_of(REQUEST.pack(letter, ticket, number) + body):
                self._channel.socket.send(packet)
            if not self._is_gone:
                return True
        self._is_gone = True
        return self._deliveries.pop(ticket, None) is None

    def give_socket(self, ticket: int, end: socket.socket) -> None:
        with suppress(ConnectionError):
            socket.send_fds(self._channel.socket, [WHOLE + REQUEST.pack(b"d", ticket, 0)], [end.fileno()])

    def cancel(self, ticket: int) -> None:
        self._deliveries.pop(ticket, None)
        self._tell(b"c", ticket, 0)

    def interrupt(self, ticket: int, run_number: int) -> None:
        self._tell(b"i", ticket, run_number)

    def adopt_fork(self, ticket: int, process: int, original_ticket: int) -> None:
        self._tell(b"f", ticket, process, REPLY.pack(original_ticket))

    def _tell(self, letter: bytes, ticket: int, number: int, body: bytes = b"") -> None:
        """It takes no lock, so the garbage collector may call it at any time."""
        with suppress(OSError):
            self._channel.socket.send(WHOLE + REQUEST.pack(letter, ticket, number) + body)

    def disown(self) -> None:
        self._process.returncode = 0  # it is the parent's to wait for

    def close(self) -> None:
        if self._channel.is_inherited:
            return
        self.is_closed = True
        self._channel.shut_down()
        if threading.current_thread() is self._reader:
            return
        self._reader.join(SECONDS_TO_CLOSE if self.worker_count.done() else 0)
        self._process.kill()
        self._reader.join(SECONDS_TO_CLOSE)

    def _read(self) -> None:
        files: list[int] = []
        try:
            with suppress(Broken, OSError):
                greeting, files, _, _ = despite_reset(socket.recv_fds, self._channel.socket, LARGEST_PACKET, 1)
                for file in files:
                    os.set_inheritable(file, False)
                if greeting:
                    self.worker_count.set_result(int(greeting))
                while True:
                    self._receive()
        finally:
            self._is_gone = True
            self._channel.shut_down()
            complaint = self._process.communicate()[1].decode(errors="replace")
            begun = take_tickets(files[0]) if files else set()
            # The kernel drops a file for which this process has no room, and then any job may have begun.
            self._conclude(complaint, begun if files or not self.worker_count.done() else set(self._deliveries))

    def _receive(self) -> None:
        message = self._channel.assemble(despite_reset(self._channel.socket.recv, LARGEST_PACKET))
        if message is None:
            return
        (ticket,) = REPLY.unpack_from(message)
        if waiting := self._deliveries.pop(ticket, None):
            waiting[0](bytes(message[REPLY.size :]))

    def _conclude(self, complaint: str, begun: set[int]) -> None:
        cause = in_python_terms(complaint) or f"its process ended with the status {self._process.returncode}"
        if not self.worker_count.done():
            self.worker_count.set_exception(PoolClosed("the pool is closed") if self.is_closed else UsageError(cause))
        self.has_begun_jobs = bool(begun)
        failure = {"status": "internal_error", "exit_code": EXIT_INTERNAL_ERROR, "detail": f"The pool failed: {cause}."}
        for ticket in sorted(self._deliveries):
            if waiting := self._deliveries.pop(ticket, None):
                delivery, retry = waiting
                if self.is_closed:
                    delivery(None)
                elif ticket in begun or retry is None or not retry():
                    delivery(json.dumps(failure).encode())


class Launcher:
    """Has a server at hand: a new one if the last was killed, or belongs to the parent of a fork."""

    def __init__(self, command: Command) -> None:
        self._command = command
        self._lock = threading.RLock()
        self._server: Server | None = Server(command)
        LAUNCHERS.add(self)

    def server(self) -> Server:
        with self._lock:
            if self._server is None:
                raise PoolClosed("the pool is closed")
            if not self._server.is_usable():
                self._server = Server(self._command)
            return self._server

    def disown(self) -> None:
        """In the child of a fork, where a thread that held the lock is no more."""
        self._lock = threading.RLock()
        if self._server is not None:
            self._server.disown()

    def is_closed(self) -> bool:
        return self._server is None

    def close(self) -> None:
        with self._lock:
            server, self._server = self._server, None
        if server is not None:
            server.close()


LAUNCHERS: "weakref.WeakSet[Launcher]" = weakref.WeakSet()


def disown_launchers() -> None:
    for launcher in LAUNCHERS:
        launcher.disown()


os.register_at_fork(after_in_child=disown_launchers)
