"""Puts the native shortcut of the event loop in place."""

from _fathom_shortcuts import shortcut

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def amend(module: "dict[str, Any]") -> None:
    timer = module["TimerHandle"]
    timer.__lt__ = shortcut("asyncio.__lt__", timer.__lt__, timer, "_when")
