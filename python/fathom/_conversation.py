"""What Session and AsyncSession share: all that is said to a session's process, but not the waiting.

src/sessions/session_runner.h lists the messages. Nothing that the process sends is trusted.
"""

import builtins
import json
import keyword
import math
import time
import weakref
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, get_args

from ._channel import Broken, Channel
from ._errors import Error, SessionEnded, Stop, UsageError
from ._jobs import Dispatcher
from ._options import SessionOptions, encode_job, in_python_terms, job_defaults, plain_quantity, require_mapping
from ._results import EXIT_INTERNAL_ERROR, ExceptionInfo, Result, Status, make_result
from ._wire import LARGEST_MESSAGE, Encoder, decode

Functions = Mapping[str, Callable[..., Any]]

# As for a job of a batch: the wall clock only ends a process that is stuck.
SLOWEST_SHARE = 20
SPARE_SECONDS = 30
LARGEST_NUMBER = (1 << 63) - 1
DONE_TYPES = [str, str, int, int, int, int, bool]
ENDING_TYPES = [str, int, str, str, str, str, int, str]


def check_name(name: object, role: str) -> None:
    if not isinstance(name, str) or not name.isidentifier() or keyword.iskeyword(name):
        raise UsageError(f"the name of {role} must be an identifier, not {name!r}")


def read_limit(name: str, limit: float | str | None) -> float | None:
    if limit == "none":
        return math.inf
    if limit is not None and (isinstance(limit, bool) or not isinstance(limit, (int, float)) or not limit > 0):
        raise UsageError(f"{name} needs a positive number, not {limit!r}")
    return limit


def encode_limit(limit: float | None, unit: int) -> str:
    return "null" if limit is None else str(int(min(limit * unit, LARGEST_NUMBER)))


def describe_exception(error: Exception) -> list[Any]:
    """The program gets a class of the same name and the same built-in base, and the same message."""
    kind = type(error)
    base = next(
        each for each in kind.__mro__ if issubclass(each, Exception) and vars(builtins).get(each.__name__) is each
    )
    arguments = list(error.args) if kind.__str__ is base.__str__ else [str(error)]
    if isinstance(error, OSError) and error.filename is not None:
        arguments = [error.errno, error.strerror, str(error.filename)]
    if not all(each is None or isinstance(each, (str, bytes, int, float, tuple, list, dict)) for each in arguments):
        arguments = [str(error)]
    return ["raise", base.__name__, kind.__name__, arguments, str(error)]


class Conversation:
    def __init__(self, dispatcher: Dispatcher, functions: Functions | None, options: Mapping[str, Any]) -> None:
        self._dispatcher = dispatcher  # which keeps the pool open
        settings = job_defaults(options, SessionOptions)
        self._call_limit = plain_quantity(settings.pop("call_limit", "none"))
        if self._call_limit != "none" and not (isinstance(self._call_limit, int) and self._call_limit >= 0):
            raise UsageError(f"call_limit needs a whole number that is not negative, not {self._call_limit!r}")
        settings["value_limit"] = plain_quantity(settings.get("value_limit"))
        self._description = encode_job("", settings)[0]
        self._functions: dict[str, Callable[..., Any]] = {}
        self._unannounced: list[str] = []
        for name, function in require_mapping("functions", functions).items():
            self.add_function(name, function)

        self._server = dispatcher.launcher.server()
        self._ticket = self._server.new_ticket()
        self._channel: Channel | None = None
        self._kill = weakref.finalize(self, self._server.cancel, self._ticket)
        self._ending: str | None = None
        self._value_limit = LARGEST_MESSAGE
        self._usual_seconds = math.inf

        self._number = 0
        # Set when a run begins. It stays so if the run is abandoned, when anything may be halfway through the channel.
        self.is_unsettled = False
        self.deadline = math.inf
        self._announced_count = 0
        self._call_count = 0
        self._call_began = 0.0
        self._is_halted = False
        self._stop: Stop | None = None

    # ---- Its life

    def open(self) -> "Future[bytes | None]":
        reply: Future[bytes | None] = Future()
        reply.set_running_or_notify_cancel()
        self._channel, theirs = Channel.create()
        with theirs:
            self._server.give_socket(self._ticket, theirs)
        if not self._server.ask(b"s", self._ticket, 0, self._description, reply.set_result):
            reply.set_result(None)
        return reply

    def accept_opening(self, reply: bytes | None) -> None:
        facts: dict[str, Any] = json.loads(reply) if reply is not None else {"detail": "Its pool has ended."}
        if "error" in facts:
            raise UsageError(in_python_terms(facts["error"]))
        if "detail" in facts:
            raise Error(f"The session could not start. {facts['detail']}")
        self._usual_seconds = facts["time_limit"] / 1e9
        self._value_limit = facts["value_limit"]
        self.channel().longest_message = facts["longest_message"]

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

    def add_function(self, name: str, function: Callable[..., Any]) -> None:
        check_name(name, "a host function")
        if not callable(function):
            raise TypeError(f"the host function {name!r} must be callable, not {type(function).__name__}")
        self._functions[name] = function
        self._unannounced.append(name)

    def interrupt(self) -> None:
        self._server.interrupt(self._ticket, self._number)

    # ---- Getting back in step, after a run was abandoned

    def begin_settling(self) -> bytes:
        self.interrupt()
        self._number += 1  # an earlier attempt may have been abandoned too
        self.deadline = time.monotonic() + SPARE_SECONDS
        return Encoder().finish(f'["sync",{self._number}]')

    def is_settled_by(self, message: bytes | bytearray) -> bool:
        with suppress(Broken):  # some of its packets may have been lost
            answer = decode(message)
            if answer == ["synced", self._number]:
                self.is_unsettled = False
            elif type(answer) is list and answer[:1] == ["done"]:
                self.finish(answer)
                self.is_unsettled = True
        self.channel()
        return not self.is_unsettled

    # ---- One run

    def begin(
        self,
        code: str,
        inputs: Mapping[str, Any] | None,
        stdin: str | bytes | None,
        time_limit: float | str | None,
        step_limit: float | str | None,
    ) -> bytes:
        if not isinstance(code, str):
            raise TypeError(f"code must be a str, not {type(code).__name__}")
        encoder = Encoder()
        seconds, steps = read_limit("time_limit", time_limit), read_limit("step_limit", step_limit)
        limits = f"{encode_limit(seconds, 10**9)},{encode_limit(steps, 1)}"
        parts = [f'["run",{self._number + 1},{limits}', encoder.text(code), "null", "[]", "{}]"]
        if stdin is not None:
            if not isinstance(stdin, (str, bytes)):
                raise TypeError(f"stdin must be a str or bytes, not {type(stdin).__name__}")
            parts[2] = encoder.attach(
                "bytes", stdin.encode(errors="surrogateescape") if isinstance(stdin, str) else stdin
            )
        names = self._unannounced[:]
        if names:
            parts[3] = encoder.write(names, 1)
        if inputs:
            pairs = []
            for name, value in require_mapping("inputs", inputs).items():
                check_name(name, "an input")
                pairs += [encoder.text(name), encoder.value(value, self._value_limit)]
            parts[4] = f'{{"$dict":[{",".join(pairs)}]}}]'
        message = encoder.finish(",".join(parts))

        self._number += 1
        self.is_unsettled = True
        self.deadline = time.monotonic() + SLOWEST_SHARE * (seconds or self._usual_seconds) + SPARE_SECONDS
        self._announced_count = len(names)
        self._call_count = 0
        self._is_halted = False
        self._stop = None
        return message

    def check_deadline(self) -> None:
        if time.monotonic() > self.deadline:
            raise Broken("was stopped by the wall clock: the machine is overloaded, or the process was stuck")

    def accept_call(self, answer: Any) -> Callable[..., Any] | None:
        """The function that ["call", name, arguments, keywords] is for; None if the run has had its calls."""
        match answer:
            case ["call", str(name), list(), dict()] if name in self._functions and not self._is_halted:
                self._call_began = time.monotonic()
                if self._call_began > self.deadline:
                    self.check_deadline()
                if self._call_count == self._call_limit:
                    return None
                self._call_count += 1
                return self._functions[name]
        raise Broken("sent a broken message")

    def refuse_call(self) -> bytes:
        self._is_halted = True
        return Encoder().finish(f'["halt",{self._call_limit}]')

    def answer_with(self, value: Any) -> bytes:
        """Raises UsageError if the value cannot be sent."""
        if isinstance(value, Stop):
            return self.answer_with_error(value)
        encoder = Encoder()
        message = encoder.finish(f'["return",{encoder.value(value, self._value_limit)}]')
        self.deadline += time.monotonic() - self._call_began
        return message

    def answer_with_error(self, error: Exception | Stop) -> bytes:
        self.deadline += time.monotonic() - self._call_began
        encoder = Encoder()
        if isinstance(error, Stop):
            self._is_halted = True
            self._stop = error
            return encoder.finish('["halt",null]')
        try:
            return encoder.finish(encoder.value(describe_exception(error), LARGEST_MESSAGE))
        except Exception:
            encoder = Encoder()
            fallback = ["raise", "Exception", type(error).__name__, [], ""]
            return encoder.finish(encoder.write(fallback, 2))

    def finish(self, answer: list[Any]) -> Result:
        if len(answer) != len(DONE_TYPES) + 3 or list(map(type, answer[2:-1])) != DONE_TYPES:
            raise Broken("sent a broken result")
        _, value, stdout, stderr, steps, nanoseconds, peak_memory, max_depth, is_cut, ending = answer
        record = {
            "status": "ok",
            "exit_code": 0,
            "value": value,
            "stdout": stdout,
            "stderr": stderr,
            "steps": steps,
            "cpu_seconds": min(abs(nanoseconds), LARGEST_NUMBER) / 1e9,
            "peak_memory": peak_memory,
            "max_depth": max_depth,
        }
        if is_cut:
            record["truncated"] = True
        if ending is not None:
            self._add_ending(record, ending)
        elif self._stop is not None:
            record.update(value=self._stop.value, stopped=True)
            self._stop = None
        if self._announced_count:
            del self._unannounced[: self._announced_count]
            self._announced_count = 0
        self.is_unsettled = False
        return make_result(record)

    def _add_ending(self, record: dict[str, Any], ending: Any) -> None:
        if type(ending) is not list or list(map(type, ending)) != ENDING_TYPES or ending[0] not in get_args(Status):
            raise Broken("sent a broken result")
        record["status"], record["exit_code"], detail, missing_module, type_name, message, line, unsupported = ending
        if detail:
            record["detail"] = detail
        if missing_module:
            record["missing_module"] = missing_module
        if unsupported:
            record["unsupported"] = unsupported
        if type_name:
            record["exception"] = ExceptionInfo(type_name, message, line or None)
        if record["status"] in ("memory_limit", "internal_error"):
            self.end(f"an earlier run ended with {record['status']}. {detail}")

    def fail(self, cause: Broken) -> Result:
        """The process has died or misbehaved. That is a result, unless the caller brought it about."""
        self.channel()
        self.end(f"its process {cause}")
        return make_result(
            {"status": "internal_error", "exit_code": EXIT_INTERNAL_ERROR, "detail": f"The session's process {cause}."}
        )


class SessionBase:
    def __init__(self, conversation: Conversation) -> None:
        self._conversation = conversation

    def add_function(self, name: str, function: Callable[..., Any]) -> None:
        """Gives the program a host function, plain or async, from the next run on. It replaces any of that name."""
        self._conversation.add_function(name, function)

    def interrupt(self) -> None:
        """Stops the run that is under way, whose status is then "interrupted". Any thread may call it."""
        self._conversation.interrupt()

    @property
    def ended(self) -> bool:
        """Whether it has been closed, or has met its memory limit or lost its process."""
        return self._conversation.ending() is not None

    def _add_functions(self, functions: Functions) -> None:
        for name, function in require_mapping("functions", functions).items():
            self._conversation.add_function(name, function)
