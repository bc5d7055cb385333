"""Jobs on a Ray cluster: `pip install fathom-vm[ray]`. docs/ray.md is the manual."""

from __future__ import annotations

import codecs
import io
import itertools
import json
from collections.abc import Iterator, Mapping
from concurrent.futures import Future
from typing import TYPE_CHECKING, Any

try:
    import pyarrow
    import ray.data
except ModuleNotFoundError as error:
    raise ModuleNotFoundError("fathom.ray needs Ray Data: pip install 'fathom-vm[ray]'", name=error.name) from error

from ._errors import PoolClosed, UsageError
from ._jobs import Dispatcher
from ._options import LABELS, LIMIT_KEYS, JobOptions, PoolOptions, encode_job, refuse_unknown
from ._results import Result, parse_result

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["map_jobs", "read_jobs"]

MOST_ATTEMPTS = 3
LINES_IN_BLOCK = 4096
JOB_KEYS = {"code", *JobOptions.__optional_keys__} - {*LABELS, *LIMIT_KEYS}
COLUMNS = {
    "status": pyarrow.string(),
    "passed": pyarrow.bool_(),
    "tests_passed": pyarrow.int64(),
    "tests_total": pyarrow.int64(),
    "stdout": pyarrow.large_string(),
    "stderr": pyarrow.large_string(),
    "detail": pyarrow.large_string(),
    "missing_module": pyarrow.string(),
    "unsupported": pyarrow.string(),
    "suspect": pyarrow.string(),
    "engine": pyarrow.string(),
}


def read_jobs(paths: str | list[str], **options: Any) -> ray.data.Dataset:
    """A row for each line of some JSON Lines files, in the column `text`. The options go to read_binary_files().

    Ray's read_text() would also end a line at U+0085, U+2028 and U+2029, which JSON allows inside a string.
    """
    return ray.data.read_binary_files(paths, **options).map_batches(split_lines, batch_size=1, batch_format="pyarrow")


def split_lines(files: pyarrow.Table) -> Iterator[pyarrow.Table]:
    """As `fathom batch` does. Lines stay bytes, so that one that is not UTF-8 fails alone, as an invalid job."""
    for contents in files["bytes"]:
        lines = (line.removeprefix(codecs.BOM_UTF8).strip(b" \t\r\n") for line in io.BytesIO(contents.as_py()))
        jobs = filter(None, lines)
        while block := list(itertools.islice(jobs, LINES_IN_BLOCK)):
            yield pyarrow.table({"text": pyarrow.array(block, pyarrow.large_binary())})


def map_jobs(
    jobs: ray.data.Dataset,
    *,
    actors: int | None = None,
    workers: int = 1,
    batch_size: int = 128,
    ray_options: Mapping[str, Any] | None = None,
    **options: Unpack[PoolOptions],
) -> ray.data.Dataset:
    """A row of results for each row of jobs. A row has the keys of a job as columns, or a job's JSON in `text`.

    Each actor keeps a pool of so many workers, with these options, and reserves a CPU for each. Without `actors`, Ray
    starts as many as help. `ray_options` go to map_batches().
    """
    refuse_unknown(options, PoolOptions)
    settings = {"compute": ray.data.ActorPoolStrategy(size=actors), "num_cpus": workers, **(ray_options or {})}
    # One file is often one block, which one actor would get.
    return jobs.repartition(target_num_rows_per_block=batch_size).map_batches(
        RunJobs, fn_constructor_args=(workers, options), batch_size=batch_size, batch_format="pyarrow", **settings
    )


class RunJobs:
    """An actor."""

    def __init__(self, workers: int, options: Mapping[str, Any]) -> None:
        self._dispatcher = Dispatcher(workers, options)
        self._dispatcher.launcher.server().worker_count.result()

    def __call__(self, batch: pyarrow.Table) -> pyarrow.Table:
        is_text = "code" not in batch.column_names
        if is_text and "text" not in batch.column_names:
            raise UsageError(f"jobs need a column 'code', or their JSON in 'text'; there are {batch.column_names}")
        if is_text:
            lines = self._run([line_of(text) for text in batch["text"].to_pylist()])
        else:
            keys = [name for name in batch.column_names if name in JOB_KEYS]
            lines = self._run([encode_job(job_of(row), {})[0] for row in batch.select(keys).to_pylist()])

        results = [parse_result(line, {}) for line in lines]
        columns = {name: batch[name] for name in LABELS if name in batch.column_names}
        if is_text and "id" not in columns:
            columns["id"] = pyarrow.array(map(id_as_text, results), pyarrow.string())
        for name, kind in COLUMNS.items():
            columns[name] = pyarrow.array([getattr(result, name) for result in results], kind)
        return pyarrow.table(columns | {"result": pyarrow.array(lines, pyarrow.large_string())})

    def _run(self, jobs: list[bytes], attempts: int = MOST_ATTEMPTS) -> list[bytes]:
        """Ray retries a batch whose actor dies. It cannot see that a job's own process was killed."""
        replies: list[Future[bytes | None]] = [Future() for _ in jobs]
        for job, reply in zip(jobs, replies, strict=True):
            self._dispatcher.start(job, 1, reply.set_result)
        lines = []
        for job, reply in zip(jobs, replies, strict=True):
            line = reply.result()
            if line is None:
                raise PoolClosed("the actor is shutting down")
            if attempts > 1 and b"internal_error" in line and parse_result(line, {}).status == "internal_error":
                (line,) = self._run([job], attempts - 1)
            lines.append(line)
        return lines


def line_of(text: str | bytes | None) -> bytes:
    return text if isinstance(text, bytes) else (text or "").removeprefix("\ufeff").encode()


def job_of(row: dict[str, Any]) -> dict[str, Any]:
    """Arrow gives each test every key that any has. A null is the same as none, except as what is expected."""
    for test in row.get("tests") or []:
        if isinstance(test, dict) and (test.get("call") is None or test.get("expected_literal") is not None):
            if test.get("expected") is None:
                test.pop("expected", None)
    return row


def id_as_text(result: Result) -> str | None:
    if isinstance(result.id, str):
        return result.id.encode(errors="replace").decode()
    return None if result.id is None else json.dumps(result.id)
