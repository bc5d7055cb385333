"""How a job or a session's run ended. docs/batch.md describes each field."""

import base64
import datetime
import json
import math
from dataclasses import asdict, dataclass, fields
from typing import Any, Literal

from ._objects import Record
from ._wire import DEEPEST_VALUE, Repr, has_long_number

Status = Literal[
    "ok",
    "exit",
    "exception",
    "time_limit",
    "step_limit",
    "memory_limit",
    "output_limit",
    "call_limit",
    "would_crash",
    "crashed",
    "interrupted",
    "paused",
    "skipped",
    "invalid_job",
    "internal_error",
]

EXIT_INTERNAL_ERROR = 70
# Turning digits into an int takes more than linear time, and a program chooses how many there are.
MOST_DIGITS = 100_000
# About the 4,300 digits that `json` will write.
MOST_JSON_BITS = 14_280


@dataclass(frozen=True)
class ExceptionInfo:
    """An exception that the program did not catch. Its traceback is in the result's `stderr`."""

    type: str
    message: str
    line: int | None = None


@dataclass(frozen=True)
class Case:
    """One method of a `unittest` test."""

    name: str
    class_name: str
    passed: bool
    detail: str

    def to_dict(self) -> dict[str, Any]:
        return {"name": self.name, "class": self.class_name, "passed": self.passed, "detail": self.detail}


@dataclass
class Call:
    """A program's call of a host function."""

    name: str
    args: list[Any]
    kwargs: dict[str, Any]


@dataclass(repr=False)
class Result:
    """A field that a result of its kind does not have is None, or else empty or zero."""

    status: Status
    exit_code: int | None = None
    stdout: str = ""
    stderr: str = ""
    value: Any = None
    exception: ExceptionInfo | None = None
    detail: str | None = None
    missing_module: str | None = None
    unsupported: str | None = None
    engine: Literal["fathom", "cpython"] = "fathom"
    truncated: bool = False
    steps: int = 0
    cpu_seconds: float = 0.0
    peak_memory: int = 0
    max_depth: int = 0
    # Of a job.
    id: Any = None
    meta: Any = None
    passed: bool | None = None
    suspect: str | None = None
    cases: list[Case] | None = None
    tests: "list[Result] | None" = None
    tests_passed: int | None = None
    tests_total: int | None = None
    files: dict[str, str | bytes | None] | None = None
    line: int | None = None
    # Under a recursion profile.
    profile: str | None = None
    crash: str | None = None
    cause: str | None = None
    uncertain: bool = False
    model: bool = False
    # In a session.
    stopped: bool = False  # a host function ended the run with Stop
    display: str | None = None
    call: Call | None = None  # in which it is paused

    @property
    def ok(self) -> bool:
        """Whether the program ran to a clean end. A wrong answer is ok too: see `passed`."""
        return self.status == "ok"

    def to_dict(self) -> dict[str, Any]:
        """As `fathom batch` writes it. It can always be written as JSON."""
        record = dict(vars(self))
        for name in record.keys() & {"value", "call", "id", "meta"}:
            record[name] = to_json_value(record[name])
        if self.exception is not None:
            record["exception"] = asdict(self.exception)
        if self.tests is not None:
            record["tests"] = [test.to_dict() for test in self.tests]
        if self.cases is not None:
            record["cases"] = [case.to_dict() for case in self.cases]
        if self.files is not None:
            record["files"] = {name: describe_contents(contents) for name, contents in self.files.items()}
        return record

    def __repr__(self) -> str:
        shown = ((field, getattr(self, field.name)) for field in fields(self))
        parts = (f"{field.name}={show(value)}" for field, value in shown if not is_default(value, field.default))
        return f"Result({', '.join(parts)})"


def is_default(value: object, default: object) -> bool:
    return value is default or (isinstance(value, str) and value == default)


def show(value: object) -> str:
    """A program can return an int with more digits than repr() accepts."""
    try:
        return repr(value)
    except (ValueError, RecursionError):
        return f"<{type(value).__name__} too long to show>"


def make_result(record: dict[str, Any]) -> Result:
    """It keeps only the fields that are given, and the class supplies the rest."""
    result = object.__new__(Result)
    result.__dict__ = record
    return result


def describe_contents(contents: object) -> object:
    return {"base64": base64.b64encode(contents).decode()} if isinstance(contents, (bytes, bytearray)) else contents


def to_json_value(value: Any, levels: int = 2 * DEEPEST_VALUE) -> Any:
    """Containers become lists and dicts, bytes {"base64": ...}, and what else JSON lacks becomes text."""
    if value is None or isinstance(value, (bool, str)) or (isinstance(value, float) and math.isfinite(value)):
        return value
    if isinstance(value, int):
        return value if value.bit_length() <= MOST_JSON_BITS else hex(value)
    if isinstance(value, (Record, Call)):
        value = value._asdict() if isinstance(value, Record) else vars(value)
    if isinstance(value, (dict, list, tuple, set, frozenset)):
        if levels == 0:
            return "..."
        if not isinstance(value, dict):
            return [to_json_value(item, levels - 1) for item in value]
        pairs = [
            (key if isinstance(key, str) else show(key), to_json_value(item, levels - 1)) for key, item in value.items()
        ]
        # Keys such as 1 and "1" must not hide each other.
        return dict(pairs) if len(dict(pairs)) == len(pairs) else [list(pair) for pair in pairs]
    if isinstance(value, (bytes, bytearray)):
        return describe_contents(value)
    if isinstance(value, (datetime.date, datetime.time)):
        return value.isoformat()
    try:
        return str(value)
    except Exception:
        return f"<{type(value).__name__}>"


def parse_integer(digits: str) -> int | Repr:
    """In spite of sys.set_int_max_str_digits()."""

    def parse(part: str) -> int:
        half = len(part) // 2
        return int(part) if half < 300 else parse(part[:-half]) * int(10**half) + parse(part[-half:])

    if len(digits) > MOST_DIGITS:
        return Repr("int", digits)
    return -parse(digits[1:]) if digits.startswith("-") else parse(digits)


def parse_result(line: bytes, labels: dict[str, Any]) -> Result:
    has_long_value = b'"value":' in line and has_long_number(line)
    return from_record(labels | json.loads(line.decode(), parse_int=parse_integer if has_long_value else None))


def from_record(record: dict[str, Any]) -> Result:
    if "exception" in record:
        record["exception"] = ExceptionInfo(**record["exception"])
    if "cases" in record:
        record["cases"] = [
            Case(each["name"], each["class"], each["passed"], each["detail"]) for each in record["cases"]
        ]
    if "tests" in record:
        record["tests"] = [from_record(test) for test in record["tests"]]
    for name, contents in record.get("files", {}).items():
        if isinstance(contents, dict):
            record["files"][name] = base64.b64decode(contents["base64"])
    return make_result(record)
