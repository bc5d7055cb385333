"""Puts the native shortcuts of `random` in place."""

from _fathom_shortcuts import shortcut

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def amend(module: "dict[str, Any]") -> None:
    generator = module["Random"]
    for name in "_randbelow", "randrange", "randint", "choice", "choices", "shuffle":
        setattr(generator, name, shortcut(f"random.{name}", getattr(generator, name), generator))
        if not name.startswith("_"):
            module[name] = getattr(module[name].__self__, name)
