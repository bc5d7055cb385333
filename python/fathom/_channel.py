"""Messages of any size over a SOCK_SEQPACKET socket, as src/sessions/packet_channel.h describes them."""

import os
import select
import socket
import time
import weakref
from collections.abc import Iterator
from contextlib import suppress

LARGEST_PACKET = 64 << 10
FIRST = 1
LAST = 2
WHOLE = bytes([FIRST | LAST])
LONGEST_SPIN = 100e-6
LONGEST_BACK_OFF = 255


class Broken(Exception):
    """The other side has gone, or has broken the protocol. The message completes "The session's process ..."."""


def packets_of(message: bytes) -> Iterator[bytes]:
    view = memoryview(message)
    room = LARGEST_PACKET - 1
    for start in range(0, len(view), room):
        flags = (FIRST if start == 0 else 0) | (LAST if start + room >= len(view) else 0)
        yield bytes([flags]) + view[start : start + room]


class CollectedSocket(socket.socket):
    """It closes only when nothing refers to it, so no thread can find its descriptor given to another file."""

    def __del__(self) -> None:
        self.close()


class Channel:
    def __init__(self, end: socket.socket) -> None:
        self.socket = end
        self.longest_message = 1 << 62
        self.is_inherited = False
        self._parts = bytearray()
        self._waits_before_spinning = 0
        self._back_off = 0
        self._poller = select.poll()
        self._poller.register(end, select.POLLIN)
        OPEN_CHANNELS.add(self)

    @classmethod
    def create(cls) -> tuple["Channel", socket.socket]:
        """And the end that is for the other side."""
        ours, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        ours = CollectedSocket(fileno=ours.detach())
        for end in (ours, theirs):
            end.setblocking(True)  # whatever socket.setdefaulttimeout() says
        return cls(ours), theirs

    def spin(self) -> None:
        """Waits a moment for a packet without sleeping, if that has lately paid: waking takes longer than a run."""
        if self._waits_before_spinning:
            self._waits_before_spinning -= 1
            return
        poll = self._poller.poll
        deadline = time.monotonic() + LONGEST_SPIN
        while not poll(0):
            if time.monotonic() > deadline:
                self._waits_before_spinning = self._back_off = min(2 * self._back_off + 1, LONGEST_BACK_OFF)
                return
        self._back_off //= 2

    def assemble(self, packet: bytes) -> bytes | bytearray | None:
        """The message that this packet completes, if it does."""
        if not packet:
            raise Broken("was killed")
        flags = packet[0]
        if flags == FIRST | LAST:
            return packet[1:]
        if flags == FIRST:
            self._parts = bytearray()
        self._parts += memoryview(packet)[1:]
        if len(self._parts) > self.longest_message:
            raise Broken("sent more than its limits allow")
        if flags != LAST:
            return None
        message, self._parts = self._parts, bytearray()
        return message

    def shut_down(self) -> None:
        """Wakes whoever waits on either end."""
        with suppress(OSError):
            self.socket.shutdown(socket.SHUT_RDWR)


OPEN_CHANNELS: "weakref.WeakSet[Channel]" = weakref.WeakSet()


def disown_channels() -> None:
    """The child of a fork must neither talk to its parent's processes, nor keep them alive."""
    for channel in OPEN_CHANNELS:
        channel.is_inherited = True
        channel.socket.close()


os.register_at_fork(after_in_child=disown_channels)
