"""Puts the native shortcuts of the event loop in place."""

from _fathom_shortcuts import shortcut

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def amend(module: "dict[str, Any]") -> None:
    loop, handle, timer = module["BaseEventLoop"], module["Handle"], module["TimerHandle"]
    slots = "_callback", "_args", "_context", "_loop", "_cancelled", "_repr", "_source_traceback"
    loop.call_soon = shortcut("asyncio.call_soon", loop.call_soon, handle, *slots, loop._call_soon)
    timer.__lt__ = shortcut("asyncio.__lt__", timer.__lt__, timer, "_when")
