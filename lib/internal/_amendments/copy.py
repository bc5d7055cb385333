"""Puts the native shortcuts of `copy` in place."""

from _fathom_shortcuts import shortcut

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def amend(module: "dict[str, Any]") -> None:
    data = module["dispatch_table"], module["_reconstruct"]
    module["copy"] = shortcut("copy.copy", module["copy"], module["_copy_dispatch"], *data)
    module["deepcopy"] = shortcut("copy.deepcopy", module["deepcopy"], module["_deepcopy_dispatch"], *data)
    module["_reconstruct"].__kwdefaults__ = {"deepcopy": module["deepcopy"]}
