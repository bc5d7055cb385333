"""A session's host functions, and the calls of them that are open. Any thread may make one."""

import signal
from _thread import get_ident
from collections.abc import Iterable
from itertools import count
from queue import SimpleQueue
from threading import active_count
from types import ModuleType
from typing import Any

from _fathom_session import tools

from . import plain_values
from .channel import Channel

ONLY_THREAD, MAIN_THREAD, OTHER_THREAD_OR_TASK = "012"


class Stop(SystemExit):
    """Unwinds the main thread, for a limit, an interrupt or a host function. `awaiting` knows it by its name."""


class Calls:
    def __init__(self, channel: Channel, value_limit: int) -> None:
        self.channel = channel
        self.value_limit = value_limit
        self.main_thread = get_ident()
        self.tickets = count(1)
        self.answers: dict[int, Any] = {}  # a queue for each
        self.awaited: set[int] = set()
        self.unannounced: Any = SimpleQueue()
        self.couriers = count()

    def start(self, ticket: int, name: str, arguments: Iterable[object], keywords: dict[str, object]) -> None:
        call = plain_values.write_call(name, arguments, keywords, self.value_limit)
        is_main = ticket not in self.awaited and get_ident() == self.main_thread
        waiter = OTHER_THREAD_OR_TASK if not is_main else ONLY_THREAD if active_count() == 1 else MAIN_THREAD
        self.answers[ticket] = SimpleQueue()
        self.channel.flush_streams()
        self.channel.tell("call", str(ticket), waiter, call)

    def accept_answer(self, ticket: int, answer: bytes) -> None:
        """It is empty if the run has ended without one."""
        if (box := self.answers.get(ticket)) is not None:
            box.put(answer)
            if ticket in self.awaited:
                self.unannounced.put(ticket)

    def take_answer(self, ticket: int) -> object:
        answer = self.answers[ticket].get()
        del self.answers[ticket]
        kind, _, *contents = plain_values.read(answer) if answer else ("dropped", ticket)
        if kind == "return":
            return contents[0]
        if kind == "raise":
            error: Any = tools.make_exception(*contents[0])
            raise error
        if get_ident() == self.main_thread:
            raise Stop
        if kind == "stop":
            signal.pthread_kill(self.main_thread, signal.SIGXCPU)
        raise SystemExit  # of all exceptions, only this very class ends a thread in silence

    def cancel(self, ticket: int) -> None:
        self.awaited.discard(ticket)
        if self.answers.pop(ticket, None) is not None:
            self.channel.tell("cancel", str(ticket))


class HostFunction:
    def __init__(self, calls: Calls, name: str, docstring: str | None, signature: object) -> None:
        self._calls = calls
        self._signature = signature
        self.__name__ = name.rpartition(".")[2]
        self.__qualname__ = name
        self.__doc__ = docstring

    def __call__(self, /, *args: object, **kwargs: object) -> object:
        ticket = self._new_ticket()
        try:
            self._calls.start(ticket, self.__qualname__, args, kwargs)
            return self._take_answer(ticket)
        finally:
            self._cancel(ticket)

    def __repr__(self) -> str:
        return f"<host function {self.__qualname__}>"

    def __get__(self, instance: object, owner: type | None = None) -> "HostFunction":
        """With it, `help` takes it for a function."""
        return self

    @property
    def __signature__(self) -> object:
        return tools.make_signature(self._signature)

    # These are for `tools.awaitable`.

    def _new_ticket(self) -> int:
        return next(self._calls.tickets)

    def _start(self, ticket: int, /, *args: object, **kwargs: object) -> bool:
        """True the first time, since the thread that announces answers then stays."""
        self._calls.awaited.add(ticket)
        self._calls.start(ticket, self.__qualname__, args, kwargs)
        return next(self._calls.couriers) == 0

    def _take_answer(self, ticket: int) -> object:
        return self._calls.take_answer(ticket)

    def _cancel(self, ticket: int) -> None:
        self._calls.cancel(ticket)

    def _await_any_answer(self) -> int:
        ticket: int = self._calls.unannounced.get()
        return ticket


class Bindings:
    """Each run finds them in place, whatever an earlier one did to the names."""

    def __init__(self, calls: Calls, main: ModuleType) -> None:
        self.calls = calls
        self.main = main
        self.values: dict[str, object] = {}  # by whole name, and holders come first

    def add(self, name: str, kind: str, *details: Any) -> None:
        if kind == "class":
            self.place(name, tools.make_class(*details))
            return
        function = HostFunction(self.calls, name, details[0], details[-1])
        self.place(name, tools.awaitable(function) if kind == "awaitable" else function)

    def place(self, name: str, value: object) -> None:
        holder = name.rpartition(".")[0]
        if holder and not isinstance(self.values.get(holder), ModuleType):
            self.place(holder, ModuleType(holder))
        self.values[name] = value

    def restore(self) -> None:
        for name, value in self.values.items():
            holder, _, last_part = name.rpartition(".")
            vars(self.values[holder] if holder else self.main)[last_part] = value
