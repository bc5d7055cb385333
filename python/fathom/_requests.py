"""The messages that a caller begins, and how their replies are read. src/sessions/session_runner.h lists them."""

import errno
import math
import os
from collections.abc import Mapping
from typing import Any, get_args

from ._channel import Broken
from ._errors import DumpError, UsageError
from ._options import Folder, require_mapping
from ._results import ExceptionInfo, Status
from ._tools import check_name
from ._wire import LARGEST_MESSAGE, Encoder

LARGEST_NUMBER = (1 << 63) - 1
COST_TYPES = [str, str, bool, int, int, int, int]
ENDING_TYPES = [str, int, str, str, str, str, int, str]

Limit = float | str | None

GO = Encoder().finish('["go"]')
PAUSE = Encoder().finish('["pause"]')
DUMP = Encoder().finish('["dump"]')
LIST_FILES = Encoder().finish('["list"]')


def read_limit(name: str, limit: Limit) -> float | None:
    if limit == "none":
        return math.inf
    if limit is not None and (isinstance(limit, bool) or not isinstance(limit, (int, float)) or not limit > 0):
        raise UsageError(f"{name} needs a positive number, not {limit!r}")
    return limit


def encode_limit(name: str, limit: Limit, unit: int) -> str:
    quantity = read_limit(name, limit)
    return "null" if quantity is None else str(int(min(quantity * unit, LARGEST_NUMBER)))


def to_bytes(name: str, data: str | bytes) -> bytes:
    if not isinstance(data, (str, bytes, bytearray, memoryview)):
        raise TypeError(f"{name} must be a str or bytes, not {type(data).__name__}")
    return data.encode(errors="surrogateescape") if isinstance(data, str) else bytes(data)


def encode_run(
    head: str,
    code: str,
    stdin: str | bytes | None,
    functions: list[Any],
    inputs: Mapping[str, Any] | None,
    value_limit: int,
) -> bytes:
    if not isinstance(code, str):
        raise TypeError(f"code must be a str, not {type(code).__name__}")
    encoder = Encoder()
    parts = [head, encoder.text(code), "null", "[]", "{}]"]
    if stdin is not None:
        parts[2] = encoder.attach("bytes", to_bytes("stdin", stdin))
    if functions:
        parts[3] = encoder.value(functions, LARGEST_MESSAGE)
    if inputs:
        pairs = []
        for name, value in require_mapping("inputs", inputs).items():
            check_name(name, "an input")
            pairs += [encoder.text(name), encoder.value(value, value_limit)]
        parts[4] = f'{{"$dict":[{",".join(pairs)}]}}]'
    return encoder.finish(",".join(parts))


def encode_reading(path: Folder) -> bytes:
    encoder = Encoder()
    return encoder.finish(f'["read",{encoder.attach("text", os.fsencode(path))}]')


def encode_writing(path: Folder, contents: str | bytes) -> bytes:
    encoder = Encoder()
    name = encoder.attach("text", os.fsencode(path))
    return encoder.finish(f'["write",{name},{encoder.attach("bytes", to_bytes("the contents", contents))}]')


def encode_load(number: int, data: bytes, replay_limit: Limit, fixed_options: list[str]) -> bytes:
    if not isinstance(data, (bytes, bytearray, memoryview)):
        raise TypeError(f"a dump must be bytes, not {type(data).__name__}")
    encoder = Encoder()
    dump, limit = encoder.attach("bytes", bytes(data)), encode_limit("replay_limit", replay_limit, 10**9)
    return encoder.finish(f'["load",{number},{dump},{limit},{encoder.write(fixed_options, 1)}]')


def read_reply(answer: Any, kind: type, path: Folder | None = None) -> Any:
    match answer:
        case ["reply", 0, payload] if type(payload) is kind:
            return payload
        case ["reply", int(code), _] if 0 < code < 4096:
            raise OSError(code, os.strerror(code), *([] if path is None else [os.fspath(path)]))
    raise Broken("sent a broken message")


def read_dump(answer: Any) -> bytes:
    match answer:
        case ["reply", errno.EFBIG, int(limit)]:
            raise DumpError(f"the session cannot be dumped: its record has passed the dump_limit of {limit} bytes")
    dump: bytes = read_reply(answer, bytes)
    return dump


def read_paths(answer: Any) -> list[str]:
    paths: list[str] = read_reply(answer, list)
    if any(type(path) is not str for path in paths):
        raise Broken("sent a broken message")
    return paths


def read_result(answer: list[Any]) -> dict[str, Any]:
    """The fields of a Result, from ["done", ...] or ["paused", ...]."""
    if list(map(type, answer[3:-2])) != COST_TYPES:
        raise Broken("sent a broken result")
    _, value, display, stdout, stderr, is_cut, steps, nanoseconds, peak_memory, max_depth, ending, _ = answer
    record = {
        "status": "ok",
        "exit_code": 0,
        "value": value,
        "display": display if type(display) is str else None,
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
        add_ending(record, ending)
    return record


def ends_session(answer: list[Any]) -> bool:
    """For an answer that read_result() has accepted."""
    ending = answer[-2]
    return ending is not None and (ending[0] in ("memory_limit", "internal_error") or ending[-1] is True)


def add_ending(record: dict[str, Any], ending: Any) -> None:
    is_sound = type(ending) is list and list(map(type, ending)) in (ENDING_TYPES, [*ENDING_TYPES, bool])
    if not is_sound or ending[0] not in get_args(Status) or ending[0] == "paused":
        raise Broken("sent a broken result")
    record["status"], record["exit_code"], detail, missing_module, type_name, message, line, unsupported, *_ = ending
    if detail:
        record["detail"] = detail
    if missing_module:
        record["missing_module"] = missing_module
    if unsupported:
        record["unsupported"] = unsupported
    if type_name:
        record["exception"] = ExceptionInfo(type_name, message, line or None)
