"""Lets `linecache` find the text of `-c` and of a session's cells, which Fathom keeps with their code."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any


def amend(module: "dict[str, Any]") -> None:
    registered_lines = module["_getlines_from_code"]

    def _getlines_from_code(code: "CodeType") -> "list[str]":
        from _fathom_sources import kept_text

        return registered_lines(code) or [line + "\n" for line in kept_text(code).splitlines()]

    module["_getlines_from_code"] = _getlines_from_code
