"""Forks a child for each trial, and never sees a job itself.

For each trial it gets four descriptors, answers with the child's id, and at one more byte with the child's wait status.
"""

import gc
import os
import signal
import socket
import struct
import sys
from typing import TYPE_CHECKING, NoReturn

from . import LENGTH, kernel, packages, receive
from .channel import Channel, Order
from .trial import Referee, Trial

if TYPE_CHECKING:
    from .session import Session

NUMBER = struct.Struct("i")
# Out of the way of a program that counts on the numbers of its first files.
CHANNEL = 255
EXIT_INTERNAL_ERROR = 70


def receive_names(descriptor: int) -> list[str]:
    return [os.fsdecode(name) for name in receive(descriptor)]


class Server:
    def __init__(self) -> None:
        kernel.die_with_parent()
        kernel.set_stack_size_of_threads()
        self.control = socket.socket(fileno=os.dup(0))
        self.filter, placeholder, purpose = receive(0)
        self.placeholder = int(placeholder)
        self.library_folders = receive_names(0)
        self.visible_paths = receive_names(0)
        sys.path[:] = self.library_folders
        preloads = receive_names(0)
        os.dup2(1, 0)  # which is /dev/null
        packages.do_without_proc()
        self.failure = packages.preload(preloads) if purpose else ""
        self.referee = find_referee() if purpose == b"jobs" else None
        self.session = find_session() if purpose == b"session" else None
        for name in [name for name in sys.modules if name.startswith("_fathom_cpython")]:
            del sys.modules[name]

    def serve(self) -> None:
        os.dup2(1, 2)  # the children must not inherit the file that has the server's complaints
        sys.stdout.flush()
        sys.stderr.flush()
        # A collection in a child would otherwise copy every page that has an object.
        gc.collect()
        gc.freeze()
        failure = self.failure.encode(errors="replace")
        self.control.sendall(LENGTH.pack(LENGTH.size + len(failure)) + LENGTH.pack(len(failure)) + failure)
        identity = os.getpid()
        while descriptors := [number for _ in range(4) for number in socket.recv_fds(self.control, 1, 1)[1]]:
            child = os.fork()
            if child == 0:
                self.become_child(identity, descriptors)
            for descriptor in descriptors:
                os.close(descriptor)
            self.control.sendall(NUMBER.pack(child))
            if not self.control.recv(1):
                return
            self.control.sendall(NUMBER.pack(os.waitpid(child, 0)[1]))

    def become_child(self, parent: int, descriptors: list[int]) -> NoReturn:
        try:
            kernel.die_with_parent()
            if os.getppid() == parent:
                self.control.close()
                for descriptor, place in zip(descriptors, (0, 1, 2, CHANNEL), strict=True):
                    os.dup2(descriptor, place)
                    os.close(descriptor)
                if self.filter:
                    kernel.install_filter(self.filter.replace(NUMBER.pack(self.placeholder), NUMBER.pack(os.getpid())))
                signal.signal(signal.SIGINT, signal.default_int_handler)
                order = Order(CHANNEL)
                surroundings = order, Channel(CHANNEL, order.token), self.library_folders, self.visible_paths
                if self.session is not None:
                    self.session(*surroundings).serve()
                Trial(*surroundings).run(self.referee)
        except BaseException:
            sys.__excepthook__(*sys.exc_info())
        finally:
            os._exit(EXIT_INTERNAL_ERROR)


def find_session() -> "type[Session]":
    from .session import Session

    return Session


def find_referee() -> Referee:
    import _fathom_trial
    from _fathom_trial.cpython import Engine

    return Referee(Engine, _fathom_trial.withdraw())
