"""From keyword arguments to a job's JSON and to the command's options. The command checks their values."""

import json
import math
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypedDict

from ._errors import UsageError
from ._results import describe_contents

# A program, or a job as `fathom batch` takes it.
Job = str | Mapping[str, Any]
Folder = str | os.PathLike[str]


class CommonOptions(TypedDict, total=False):
    """None leaves the default. A limit may be "none" or math.inf, and a size may be such as "512M"."""

    time_limit: float | str | None
    step_limit: float | str | None
    memory_limit: float | str | None
    output_limit: float | str | None
    recursion_limit: float | str | None
    seed: int | None
    prelude: str | None


class ReachOptions(TypedDict, total=False):
    allow_read: Folder | Iterable[Folder]
    allow_write: Folder | Iterable[Folder]
    path: Folder | Iterable[Folder]
    preload: str | Iterable[str]
    env: Mapping[str, str]
    jail: bool
    jit: bool | str
    python: Folder | None


class PoolOptions(CommonOptions, ReachOptions, total=False):
    profile: str | None
    engine: str | None


class JobOptions(CommonOptions, total=False):
    id: Any
    meta: Any
    stdin: str | bytes | None
    engine: str | None
    profile: str | None
    files: Mapping[str, str | bytes] | None
    fetch_files: Sequence[str] | None
    limits: Mapping[str, float | str] | None
    expected_stdout: str | bytes | None
    tests: Sequence[Mapping[str, Any]] | None
    compare: Mapping[str, Any] | None
    checker: str | None
    stop_on_failure: bool | None
    same_process: bool | None
    entry_point: str | Sequence[str] | None


class RunOptions(JobOptions, ReachOptions, total=False):
    pass


class SessionOptions(CommonOptions, total=False):
    files: Mapping[str, str | bytes] | None
    allow_read: Folder | Iterable[Folder]
    allow_write: Folder | Iterable[Folder]
    call_limit: float | str | None
    wall_limit: float | str | None
    value_limit: float | str | None
    write_limit: float | str | None
    dump_limit: float | str | None
    truncate_output: bool
    engine: str | None


LIMIT_KEYS = {
    "time_limit": "time",
    "step_limit": "steps",
    "memory_limit": "memory",
    "output_limit": "output",
    "recursion_limit": "recursion",
}
LABELS = ("id", "meta")


def refuse_unknown(options: Mapping[str, Any], known: Any) -> None:
    for name in options.keys() - known.__optional_keys__:
        raise TypeError(f"unknown option {name!r}; there are {', '.join(sorted(known.__optional_keys__))}")


def require_mapping(name: str, given: Mapping[str, Any] | None) -> Mapping[str, Any]:
    if given is not None and not isinstance(given, Mapping):
        raise TypeError(f"{name} must be a dict, not {type(given).__name__}")
    return given or {}


def split_reach(options: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The options that only a pool has, and the rest."""
    refuse_unknown(options, RunOptions)
    rest = dict(options)
    return {name: rest.pop(name) for name in ReachOptions.__optional_keys__ & options.keys()}, rest


def plain_quantity(quantity: Any) -> Any:
    if isinstance(quantity, float) and (quantity == math.inf or quantity.is_integer()):
        return "none" if quantity == math.inf else int(quantity)
    return quantity


def absolute_folders(given: Folder | Iterable[Folder]) -> list[str]:
    return [os.path.abspath(folder) for folder in ([given] if isinstance(given, (str, os.PathLike)) else given)]


class Command(NamedTuple):
    arguments: list[str]
    environment: dict[str, str]  # the values stay out of the arguments, which anyone can see
    prelude: str | None


def make_command(workers: int | None, options: Mapping[str, Any]) -> Command:
    refuse_unknown(options, PoolOptions)
    environment = dict(require_mapping("env", options.get("env")))
    for name, value in environment.items():
        if not isinstance(name, str) or not isinstance(value, (str, bytes, os.PathLike)):
            raise TypeError(f"env must map strings to strings, not {name!r} to {type(value).__name__}")
        if "=" in name or "\0" in name + os.fsdecode(value):
            raise UsageError(f"env cannot hold {name!r}: a name may have no '=', and nothing a null character")
    arguments = []
    for name, given in {"workers": workers, **options}.items():
        if given is None or name == "prelude":
            continue
        if name == "jail" or (name == "jit" and not isinstance(given, str)):
            arguments += [] if given else ["--no-" + name]
            continue
        is_many = name in ReachOptions.__optional_keys__ and not isinstance(given, (str, os.PathLike))
        for value in given if is_many else [plain_quantity(given)]:
            # The pool may start again after a change of folder.
            is_path = name in ("allow_read", "allow_write", "path") or (name == "python" and os.sep in str(value))
            text = os.path.abspath(value) if is_path else str(value)
            arguments += ["--" + name.replace("_", "-"), text]
    return Command(arguments, environment, options.get("prelude"))


def in_python_terms(complaint: str) -> str:
    """The command's, or a job's, with the names that the options have here."""
    complaint = complaint.removeprefix("fathom: ").strip().replace("--no-jail", "jail=False")
    complaint = re.sub(r"^(?:-j,)?--([a-z-]+)", lambda found: found[1].replace("-", "_"), complaint)
    for name, key in LIMIT_KEYS.items():
        complaint = complaint.replace(f"'limits.{key}'", name)
    return re.sub(r"^'(\w+_limit|allow_read|allow_write)'", r"\1", complaint.removeprefix("Line 1: "))


def job_defaults(options: Mapping[str, Any], known: Any = JobOptions) -> dict[str, Any]:
    refuse_unknown(options, known)
    defaults = {name: value for name, value in options.items() if value is not None and name not in LIMIT_KEYS}
    limits = {key: plain_quantity(options[name]) for name, key in LIMIT_KEYS.items() if options.get(name) is not None}
    if limits:
        defaults["limits"] = {**defaults.get("limits", {}), **limits}
    return defaults


def refuse_single_job(jobs: object) -> None:
    if isinstance(jobs, (str, Mapping)):
        raise TypeError("map() takes many jobs, and run() one")


def to_plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "tolist"):  # of NumPy, which data sets are full of
        return value.tolist()
    raise TypeError(f"a job must be JSON, and cannot hold a {type(value).__name__}; tests have args_literal for that")


encode_json = json.JSONEncoder(default=to_plain, separators=(",", ":")).encode


def with_text_streams(record: Any) -> Any:
    streams = [key for key in ("stdin", "expected_stdout") if isinstance(record.get(key), bytes)]
    return {**record, **{key: record[key].decode("utf-8", "surrogateescape") for key in streams}} if streams else record


def encode_job(job: Job, defaults: Mapping[str, Any]) -> tuple[bytes, dict[str, Any]]:
    """Its JSON, and its labels, which stay here so that they may be anything."""
    if isinstance(job, str):
        record = {**defaults, "code": job}
    elif isinstance(job, Mapping):
        record = {**defaults, **{key: value for key, value in job.items() if value is not None or key not in defaults}}
        if "limits" in defaults and isinstance(limits := record["limits"], Mapping):
            record["limits"] = defaults["limits"] | {key: value for key, value in limits.items() if value is not None}
    else:
        raise TypeError(f"a job must be a str or a dict, not {type(job).__name__}")
    labels = {key: record.pop(key) for key in LABELS if key in record}
    if isinstance(files := record.get("files"), Mapping):
        record["files"] = {
            os.fspath(name) if isinstance(name, os.PathLike) else name: describe_contents(contents)
            for name, contents in files.items()
        }
    if isinstance(tests := record.get("tests"), (list, tuple)):
        record["tests"] = [with_text_streams(test) if isinstance(test, Mapping) else test for test in tests]
    try:
        return encode_json(with_text_streams(record)).encode(), labels
    except (ValueError, RecursionError) as error:
        raise UsageError(f"a job must be JSON: {error}") from None
