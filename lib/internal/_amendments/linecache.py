"""Lets `linecache` find the text of `-c` and of a session's cells, which Fathom keeps with their code."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import CodeType
    from typing import Any


def amend(module: "dict[str, Any]") -> None:
    registered_lines = module["_getlines_from_code"]

    def _getlines_from_code(code: "CodeType") -> "list[str]":
        from _fathom_sources import kept_text

        return registered_lines(code) or [line + "\n" for line in kept_text(code).splitlines()]

    def updatecache(filename: str, module_globals: "dict[str, Any] | None" = None) -> "list[str]":
        from _fathom_sources import kept_sources

        text = kept_sources().get(filename) if isinstance(filename, str) else None
        return read_file(filename, module_globals) if text is None else [line + "\n" for line in text.splitlines()]

    read_file: Callable[..., list[str]] = module["updatecache"]
    module["_getlines_from_code"] = _getlines_from_code
    module["updatecache"] = updatecache
