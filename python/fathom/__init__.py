"""Run Python programs that nobody has read, in jailed processes, and get a verdict for each.

>>> import fathom
>>> fathom.run("print(input())", stdin="hi", time_limit=1).stdout
'hi\\n'

docs/python.md in Fathom's repository is the manual.
"""

from ._async_pool import AsyncPool, run_async
from ._async_session import AsyncSession
from ._binary import binary_path
from ._errors import DumpError, Error, Pause, PoolClosed, SessionEnded, Stop, UsageError
from ._objects import Record
from ._options import Job, JobOptions, PoolOptions, SessionOptions
from ._pool import Pool, run
from ._results import Call, Case, ExceptionInfo, Result, Status
from ._session import Session
from ._tools import Functions, awaitable
from ._wire import Repr

__version__ = "0.1.0"

__all__ = [
    "AsyncPool",
    "AsyncSession",
    "Call",
    "Case",
    "DumpError",
    "Error",
    "ExceptionInfo",
    "Functions",
    "Job",
    "JobOptions",
    "Pause",
    "Pool",
    "PoolClosed",
    "PoolOptions",
    "Record",
    "Repr",
    "Result",
    "Session",
    "SessionEnded",
    "SessionOptions",
    "Status",
    "Stop",
    "UsageError",
    "awaitable",
    "binary_path",
    "run",
    "run_async",
]

# Tracebacks and pickles then use the public names.
for _class in (
    Call,
    DumpError,
    Error,
    ExceptionInfo,
    Pause,
    PoolClosed,
    Record,
    Repr,
    Result,
    SessionEnded,
    Stop,
    UsageError,
):
    _class.__module__ = __name__
