"""`platform` takes any Python that it does not know for CPython, and programs that believe it expect C extensions."""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def amend(module: "dict[str, Any]") -> None:
    parse = module["_sys_version"]

    def parse_version(sys_version: str | None = None) -> tuple[str, ...]:
        name, *rest = parse(sys_version)
        return ("Fathom" if "(fathom)" in (sys_version or sys.version) else name, *rest)

    module["_sys_version"] = parse_version
