"""Puts the native shortcut of `typing` in place."""

from _fathom_shortcuts import shortcut

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def amend(module: "dict[str, Any]") -> None:
    name = "_get_protocol_attrs"
    module[name] = shortcut(f"typing.{name}", module[name], dict.fromkeys(module["EXCLUDED_ATTRIBUTES"]))
