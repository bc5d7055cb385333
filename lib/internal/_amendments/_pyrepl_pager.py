"""A program can neither start a pager nor read single keys, so `help()` prints its text whole."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def amend(module: dict[str, Any]) -> None:
    module["get_pager"] = lambda: module["plain_pager"]
