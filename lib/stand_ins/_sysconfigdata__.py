"""The name under which Debian's `sysconfig` looks for the build's description."""

from _sysconfigdata__linux_ import build_time_vars

__all__ = ["build_time_vars"]
