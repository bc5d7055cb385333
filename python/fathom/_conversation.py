"""What Session and AsyncSession share: all that is said to a session's process during a run, but not the waiting.

src/sessions/session_runner.h lists the messages. Nothing that the process sends is trusted.
"""

import asyncio
import math
import time
from collections import deque
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from ._channel import Broken
from ._errors import DumpError, Pause, Stop, UsageError
from ._options import require_mapping
from ._process import Process
from ._requests import GO, PAUSE, Limit, encode_limit, encode_load, encode_run, ends_session, read_limit, read_result
from ._results import EXIT_INTERNAL_ERROR, Call, Result, make_result
from ._tools import Awaitable, Functions, check_name, describe_exception, describe_function
from ._wire import LARGEST_MESSAGE, Encoder, decode
from ._workbench import Cancel, Workbench

OutputHandler = Callable[[str, str], object]

# As for a job of a batch: the wall clock only ends a process that is stuck.
SLOWEST_SHARE = 20
SPARE_SECONDS = 30
STREAM_NAMES = {1: "stdout", 2: "stderr"}
ONLY_THREAD, MAIN_THREAD = 0, 1
INTERRUPT = Encoder().finish('["halt",null]')


class Conversation:
    """hear() and its like give what comes next: a message to send, a Result, or a time until which to wait."""

    def __init__(self, process: Process, functions: Functions | None) -> None:
        self.process = process
        self.workbench = Workbench(self)
        self._functions: dict[str, Callable[..., Any]] = {}
        self._unannounced: dict[str, list[Any]] = {}
        self.add_functions(functions)
        # For a host function that has finished, or an interrupt. Any thread may call it.
        self.wake: Callable[[], object] = lambda: None

        self._number = 0
        # Set when a run begins. It stays so if the run is abandoned, when anything may be halfway through the channel.
        self.is_unsettled = False
        self.is_after_notice = False
        self.deadline = math.inf
        self.last_result: Result | None = None
        self._interrupted_number = 0
        self._announced: dict[str, list[Any]] = {}
        self._seconds = math.inf
        self._on_output: OutputHandler | None = None
        self._call_count = 0
        self._is_halted = False
        self._stop: Stop | None = None
        self._waiting_since: float | None = None
        self._wait_deadline = 0.0

        # By ticket. Each open call is also running, finished, deferred or paused.
        self._open: dict[int, Call] = {}
        self._running: dict[int, Cancel] = {}
        self._finished: deque[tuple[int, Call, bool, Any]] = deque()
        self._deferred: int | None = None
        self._paused: list[int] = []
        self.is_paused = False

    def add_functions(self, functions: Functions | None) -> None:
        for name, function in require_mapping("functions", functions).items():
            check_name(name, "a host function", may_have_dots=True)
            if not callable(function):
                raise TypeError(f"the host function {name!r} must be callable, not {type(function).__name__}")
            for other in self._functions:
                if other.startswith(f"{name}.") or name.startswith(f"{other}."):
                    raise UsageError(f"the host functions {other!r} and {name!r} cannot both be")
            if self._functions.get(name) is not function:
                self._unannounced[name] = describe_function(name, function)
                self._functions[name] = function

    def interrupt(self) -> None:
        self._interrupted_number = self._number
        self.process.interrupt(self._number)
        self.wake()

    def paused_call(self) -> Call | None:
        is_paused = self.is_paused and self._interrupted_number != self._number and self.process.ending() is None
        return self._open[self._paused[0]] if is_paused else None

    def allow_time(self, seconds: float | None = None) -> None:
        self._seconds = seconds or self.process.usual_seconds
        self.deadline = time.monotonic() + SLOWEST_SHARE * self._seconds + SPARE_SECONDS

    def check_deadline(self) -> None:
        if time.monotonic() > self.deadline:
            raise Broken("was stopped by the wall clock: the machine is overloaded, or the process was stuck")

    # ---- Getting back in step, after a run or a request was abandoned

    def must_settle(self) -> bool:
        return self.is_unsettled or (self.is_paused and self._interrupted_number == self._number)

    def abandon_request(self) -> None:
        """Its reply may yet come. The way back in step ends a run that is under way."""
        self.is_unsettled = True
        self._interrupted_number = self._number

    def begin_settling(self) -> bytes:
        self.process.interrupt(self._number)
        self._forget_calls()
        self.is_unsettled = True
        self._number += 1  # an earlier attempt may have been abandoned too
        self.deadline = time.monotonic() + SPARE_SECONDS
        return Encoder().finish(f'["sync",{self._number}]')

    def hear_while_settling(self, message: bytes | bytearray) -> bytes | None:
        """What to send next, if anything."""
        self.check_deadline()
        try:
            answer = decode(message)
        except Broken:  # some of its packets may have been lost
            return self.begin_settling()
        if answer == ["synced", self._number]:
            self.is_unsettled = False
        elif type(answer) is list and answer[:1] == ["done"]:
            self._finish(answer)
            return None if self.process.ending() else self.begin_settling()
        elif type(answer) is list and answer[:1] in (["call"], ["wait"], ["output"], ["cancel"]) and answer[-1]:
            self._tell_news(answer[-1])
        return None

    # ---- One run

    def begin(
        self,
        code: str,
        inputs: Mapping[str, Any] | None,
        stdin: str | bytes | None,
        limits: tuple[Limit, Limit, Limit],
        on_output: OutputHandler | None,
    ) -> bytes:
        if self.is_paused:
            raise UsageError("the session is paused in a host call: resume() its run, or interrupt() it")
        seconds = None
        numbers = "null,null,null"
        if limits != (None, None, None):
            seconds = read_limit("time_limit", limits[0])
            names = ("time_limit", "step_limit", "wall_limit")
            numbers = ",".join(map(encode_limit, names, limits, (10**9, 1, 10**9)))
        head = f'["run",{self._number + 1},{numbers},{"false" if on_output is None else "true"}'
        self._announced = self._unannounced.copy()
        message = encode_run(head, code, stdin, list(self._announced.values()), inputs, self.process.value_limit)

        self._number += 1
        self.is_unsettled = True
        self.allow_time(seconds)
        self._on_output = on_output
        self._call_count = 0
        self._is_halted = False
        self._stop = None
        return message

    def begin_resuming(
        self, value: Any, error: BaseException | None, on_output: OutputHandler | None
    ) -> tuple[bytes, bytes]:
        """A request to send first, and then the answer."""
        if self.paused_call() is None:
            raise UsageError("the session is not paused")
        if error is not None and (value is not None or not isinstance(error, (Exception, Stop))):
            raise TypeError("resume() takes a value, or else an exception as `error`")
        message = self._encode_answer(self._paused[0], error is not None, value if error is None else error)
        del self._open[self._paused.pop(0)]
        self.is_paused = False
        self.is_unsettled = True
        self.allow_time(self._seconds)
        self._on_output = on_output or self._on_output
        return Encoder().finish(f'["listen",{"false" if self._on_output is None else "true"}]'), message

    def hear(self, answer: Any) -> bytes | Result | float:
        kind = answer[0] if type(answer) is list and len(answer) > 1 else None
        if kind == "done":
            return self._finish(answer)
        if kind is not None and answer[-1] is not None:
            self.is_after_notice = True
            self._tell_news(answer[-1])
            self.is_after_notice = False
        if time.monotonic() > self.deadline:
            self.check_deadline()
        match answer:
            case ["call", int(ticket), str(name), list(args), dict(kwargs), int(waiter), _] if not self._is_halted:
                return self._accept_call(ticket, Call(name, args, kwargs), waiter)
            case ["wait", None | int() as nanoseconds, _] if self._open:
                self._wait_deadline = math.inf if nanoseconds is None else time.monotonic() + nanoseconds / 1e9
                return self.look()
            case ["output", _]:
                return GO
            case ["cancel", int(ticket), _]:
                self._drop(ticket)
                return GO
            case ["paused", *_] if self._paused:
                self.is_paused, self.is_unsettled = True, False
                record = self._read_result(answer) | {"status": "paused", "exit_code": None}
                self.last_result = make_result(record | {"call": self._open[self._paused[0]]})
                return self.last_result
        raise Broken("sent a broken message")

    def look(self) -> bytes | float:
        """While the program waits for an answer."""
        now = time.monotonic()
        if self._waiting_since is not None:
            self.deadline += now - self._waiting_since
            self._waiting_since = None
        if self._interrupted_number == self._number:
            self._is_halted = True
            return INTERRUPT
        if self._deferred is not None:
            deferred, self._deferred = self._deferred, None
            if answer := self._call_here(deferred, self._open[deferred]):
                return answer
        while self._finished:
            ticket, call, has_raised, outcome = self._finished.popleft()
            if self._open.get(ticket) is call:
                del self._running[ticket]
                if answer := self._conclude_call(ticket, has_raised, outcome):
                    return answer
        if not self._running:
            return PAUSE
        if now >= self._wait_deadline:
            return GO
        self._waiting_since = time.monotonic()
        return self._wait_deadline

    def _tell_news(self, news: Any) -> None:
        if type(news) is not list or self._on_output is None:
            raise Broken("sent a broken message")
        began = time.monotonic()
        for stream, text in zip(news[::2], news[1::2], strict=False):
            if type(stream) is not int or stream not in STREAM_NAMES or type(text) is not str:
                raise Broken("sent a broken message")
            self._on_output(STREAM_NAMES[stream], text)
        self.deadline += time.monotonic() - began

    def _read_result(self, answer: list[Any]) -> dict[str, Any]:
        record = read_result(answer)
        if self.process.is_cpython:
            record["engine"] = "cpython"
        return record

    def _finish(self, answer: list[Any]) -> Result:
        record = self._read_result(answer)
        if self._stop is not None:
            record.update(value=self._stop.value, stopped=True)
            self._stop = None
        if self._announced:
            self._unannounced = {
                name: description
                for name, description in self._unannounced.items()
                if self._announced.get(name) is not description
            }
            self._announced = {}
        if self._open:
            self._forget_calls()
        self.is_unsettled = False
        self.last_result = result = make_result(record)
        if ends_session(answer):
            self.process.end(f"an earlier run ended with {result.status}. {result.detail}")
        if answer[-1] is not None:
            self._tell_news(answer[-1])
        return result

    def fail(self, cause: Broken) -> Result:
        """The process has died or misbehaved. That is a result, unless the caller brought it about."""
        self._forget_calls()
        self.process.channel()
        self.process.end(f"its process {cause}")
        self.last_result = make_result(
            {"status": "internal_error", "exit_code": EXIT_INTERNAL_ERROR, "detail": f"The session's process {cause}."}
        )
        return self.last_result

    # ---- Host calls

    def _accept_call(self, ticket: int, call: Call, waiter: int) -> bytes:
        if ticket in self._open:
            raise Broken("sent a broken message")
        if self._call_count == self.process.call_limit:
            self._is_halted = True
            return Encoder().finish(f'["halt",{self._call_count}]')
        self._call_count += 1
        self._open[ticket] = call
        if waiter == ONLY_THREAD or call.name not in self._functions:
            return self._call_here(ticket, call) or GO
        if waiter == MAIN_THREAD and self._deferred is None:
            self._deferred = ticket  # the other threads may have calls to start first
            return GO
        function = self._functions[call.name]
        function = function.function if isinstance(function, Awaitable) else function
        self._running[ticket] = self.workbench.start(function, call.args, call.kwargs, self._finisher(ticket, call))
        return GO

    def _finisher(self, ticket: int, call: Call) -> Callable[[bool, Any], None]:
        return partial(note_outcome, self._finished, self.wake, ticket, call)

    def _call_here(self, ticket: int, call: Call) -> bytes | None:
        began = time.monotonic()
        try:
            function = self._functions.get(call.name)
            if function is None:
                raise NameError(f"the host function {call.name!r} was not given to load()")
            has_raised, outcome = False, function(*call.args, **call.kwargs)
        except (Exception, Stop, Pause) as error:
            has_raised, outcome = True, error
        self.deadline += time.monotonic() - began
        if not hasattr(type(outcome), "__await__"):
            return self._conclude_call(ticket, has_raised, outcome)
        self._running[ticket] = self.workbench.start_awaiting(outcome, self._finisher(ticket, call))
        return None

    def _conclude_call(self, ticket: int, has_raised: bool, outcome: Any) -> bytes | None:
        """None if it has paused."""
        if outcome is Pause or isinstance(outcome, Pause):
            if self._stop is None:
                self._paused.append(ticket)
                return None
            has_raised, outcome = True, RuntimeError("a run that is stopping cannot pause")
        del self._open[ticket]
        if has_raised and isinstance(outcome, asyncio.CancelledError):
            outcome = RuntimeError("the host function was cancelled")
        if has_raised and not isinstance(outcome, (Exception, Stop)):
            raise outcome
        try:
            return self._encode_answer(ticket, has_raised, outcome)
        except Exception as error:
            return self._encode_answer(ticket, True, error)

    def _encode_answer(self, ticket: int, has_raised: bool, outcome: Any) -> bytes:
        """Raises UsageError if a value cannot be sent."""
        encoder = Encoder()
        if isinstance(outcome, Stop):
            self._stop = self._stop or outcome
            return encoder.finish(f'["stop",{ticket}]')
        if not has_raised:
            return encoder.finish(f'["return",{ticket},{encoder.value(outcome, self.process.value_limit)}]')
        try:
            return encoder.finish(f'["raise",{ticket},{encoder.value(describe_exception(outcome), LARGEST_MESSAGE)}]')
        except Exception:
            encoder = Encoder()
            fallback = [[[type(outcome).__name__, ["Exception"]]], [], "", {}]
            return encoder.finish(f'["raise",{ticket},{encoder.value(fallback, LARGEST_MESSAGE)}]')

    def _drop(self, ticket: int) -> None:
        self._open.pop(ticket, None)
        self._running.pop(ticket, lambda: None)()
        self._paused = [each for each in self._paused if each != ticket]
        if self._deferred == ticket:
            self._deferred = None

    def _forget_calls(self) -> None:
        for ticket in list(self._open):
            self._drop(ticket)
        self._finished.clear()
        self._waiting_since = None
        self.is_paused = self.is_after_notice = False

    # ---- Copies. A call that is open in the original is paused in the copy.

    def copy_to(self, process: Process) -> "Conversation":
        copy = Conversation(process, None)
        copy._functions, copy._unannounced = dict(self._functions), dict(self._unannounced)
        copy._number, copy._seconds, copy._call_count = self._number, self._seconds, self._call_count
        copy._stop = self._stop
        copy._pause_in({ticket: self._open[ticket] for ticket in [*self._paused, *self._open]})
        return copy

    def _pause_in(self, calls: dict[int, Call]) -> None:
        self._open, self._paused, self.is_paused = calls, list(calls), bool(calls)

    def begin_loading(self, data: bytes, replay_limit: Limit, fixed_options: list[str]) -> bytes:
        self.process.refuse_on_cpython("load")
        self._number += 1
        message = encode_load(self._number, data, replay_limit, fixed_options)
        self.deadline = time.monotonic() + (read_limit("replay_limit", replay_limit) or math.inf) + SPARE_SECONDS
        self.process.expect_reply(True)
        return message

    def finish_loading(self, answer: Any) -> None:
        self.process.expect_reply(False)
        match answer:
            case ["refused", str(reason)]:
                raise DumpError(f"the dump cannot be loaded: {reason}")
            case ["loaded", None | int(), None | int(), None | int(), list(messages)]:
                self.process.narrow(*answer[1:4])
                self._seconds = self.process.usual_seconds
                return self._pause_in(dict(map(read_call, messages)))
        raise Broken("sent a broken message")


def note_outcome(finished: deque[Any], wake: Callable[[], object], *details: Any) -> None:
    finished.append(details)
    wake()


def read_call(message: Any) -> tuple[int, Call]:
    match type(message) is bytes and decode(message):
        case ["call", int(ticket), str(name), list(args), dict(kwargs), _, _]:
            return ticket, Call(name, args, kwargs)
    raise Broken("sent a broken message")
