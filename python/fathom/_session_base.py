"""The part of a session's interface that never waits."""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NoReturn

from ._channel import Broken
from ._conversation import SPARE_SECONDS, Conversation
from ._errors import DumpError, SessionEnded, UsageError
from ._options import SessionOptions, absolute_folders, encode_job, job_defaults, plain_quantity
from ._results import Call, Result

USUAL_REPLAY_LIMIT = 300
SECONDS_FOR_REQUEST = 120
QUANTITIES = ("value_limit", "call_limit", "wall_limit", "write_limit", "dump_limit")
KEPT_BY_DUMPS = ("files", "prelude", "seed", "recursion_limit")


def describe_session(options: Mapping[str, Any]) -> bytes:
    settings = job_defaults(options, SessionOptions)
    settings |= {name: plain_quantity(settings[name]) for name in QUANTITIES if name in settings}
    settings |= {name: absolute_folders(settings[name]) for name in ("allow_read", "allow_write") if name in settings}
    return encode_job("", settings)[0]


def options_for_loading(options: Mapping[str, Any]) -> list[str]:
    """The names of those that are given, which the dump must not change."""
    given = [name for name, value in options.items() if value is not None]
    for name in set(given).intersection(KEPT_BY_DUMPS):
        raise TypeError(f"load() takes no {name}: the dump has its own")
    return given


class SessionBase:
    def __init__(self, conversation: Conversation) -> None:
        self._conversation = conversation

    def add_function(self, name: str, function: Callable[..., Any]) -> None:
        """Gives the program a host function, plain or async, from the next run on. It replaces any of that name."""
        self._conversation.add_functions({name: function})

    def interrupt(self) -> None:
        """Stops the run that is under way or paused, whose status is then "interrupted". Any thread may call it."""
        self._conversation.interrupt()

    @property
    def ended(self) -> bool:
        """Whether it has been closed, or has met its memory limit or lost its process."""
        return self._conversation.process.ending() is not None

    @property
    def call(self) -> Call | None:
        """The host call in which it is paused, if it is."""
        return self._conversation.paused_call()

    @property
    def last_result(self) -> Result | None:
        """Of the latest run, also if that was cancelled or ended by Ctrl-C, and so returned nothing."""
        return self._conversation.last_result

    def _close(self, reason: str = "it was closed") -> None:
        self._conversation.process.end(reason)
        self._conversation.wake()

    @contextmanager
    def _noticing_breaks(self) -> Iterator[None]:
        try:
            yield
        except Broken as cause:
            self._conversation.fail(cause)
            raise SessionEnded(f"the session has ended: its process {cause}") from None

    @contextmanager
    def _requesting(self) -> Iterator[None]:
        """Around one request and its reply."""
        conversation = self._conversation
        if conversation.is_after_notice:
            raise UsageError("on_output cannot use the session that called it")
        began, deadline = time.monotonic(), conversation.deadline
        conversation.deadline = began + SECONDS_FOR_REQUEST
        conversation.process.expect_reply(True)
        try:
            yield
        except BaseException:
            conversation.abandon_request()
            raise
        conversation.process.expect_reply(False)
        conversation.deadline = max(deadline + time.monotonic() - began, time.monotonic() + SPARE_SECONDS)

    @contextmanager
    def _loading(self) -> Iterator[None]:
        try:
            yield
        except BaseException as error:
            self._close("its dump could not be loaded")
            if isinstance(error, Broken):
                raise DumpError(f"the dump cannot be loaded: the process that replayed it {error}") from None
            raise

    def __reduce__(self) -> NoReturn:
        raise TypeError("a session cannot be pickled: use dump() and load()")
