"""What `sysconfig` asks of the interpreter itself."""

from _sysconfigdata__linux_ import build_time_vars


def config_vars() -> dict[str, str | int]:
    return {name: build_time_vars[name] for name in ("EXT_SUFFIX", "SOABI", "Py_DEBUG", "Py_GIL_DISABLED")}
