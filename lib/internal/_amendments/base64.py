"""Puts the native shortcuts of `base64` in place."""

from _fathom_shortcuts import shortcut

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def amend(module: "dict[str, Any]") -> None:
    encodings = "b16", "b32", "b32hex", "b64", "urlsafe_b64", "a85", "b85"
    for name in "_85encode", *(encoding + verb for encoding in encodings for verb in ("encode", "decode")):
        module[name] = shortcut(f"base64.{name}", module[name])
