"""Puts the native shortcuts of `copy` in place."""

from _fathom_shortcuts import shortcut

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def amend(module: "dict[str, Any]") -> None:
    data = module["_deepcopy_dispatch"], module["dispatch_table"], module["_reconstruct"], module["_atomic_types"]
    for name in "copy", "deepcopy":
        module[name] = shortcut(f"copy.{name}", module[name], *data)
    defaults = module["_reconstruct"].__kwdefaults__
    del defaults["deepcopy"]
    module["_reconstruct"].__kwdefaults__ = defaults | {"deepcopy": module["deepcopy"]}
