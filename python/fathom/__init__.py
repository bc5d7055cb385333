"""Run Python programs that nobody has read, in jailed processes, and get a verdict for each.

>>> import fathom
>>> fathom.run("print(input())", stdin="hi", time_limit=1).stdout
'hi\\n'

docs/python.md in Fathom's repository is the manual.
"""

from ._async_pool import AsyncPool, run_async
from ._async_session import AsyncSession
from ._binary import binary_path
from ._conversation import Functions
from ._errors import Error, PoolClosed, SessionEnded, Stop, UsageError
from ._options import Job, JobOptions, PoolOptions, SessionOptions
from ._pool import Pool, run
from ._results import Case, ExceptionInfo, Result, Status
from ._session import Session
from ._wire import Repr

__version__ = "0.1.0"

__all__ = [
    "AsyncPool",
    "AsyncSession",
    "Case",
    "Error",
    "ExceptionInfo",
    "Functions",
    "Job",
    "JobOptions",
    "Pool",
    "PoolClosed",
    "PoolOptions",
    "Repr",
    "Result",
    "Session",
    "SessionEnded",
    "SessionOptions",
    "Status",
    "Stop",
    "UsageError",
    "binary_path",
    "run",
    "run_async",
]

# Tracebacks and pickles then use the public names.
for _class in (Error, ExceptionInfo, PoolClosed, Repr, Result, SessionEnded, Stop, UsageError):
    _class.__module__ = __name__
