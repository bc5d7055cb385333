"""Lets a result say that the program looked for a module in vain, though `find_spec` raises nothing."""

import _imp

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def amend(module: "dict[str, Any]") -> None:
    find_plainly = module["find_spec"]

    def find_spec(name: str, package: str | None = None) -> object:
        spec = find_plainly(name, package)
        if spec is None and not name.startswith("."):
            _imp.note_vain_search(name)  # type: ignore[attr-defined]
        return spec

    find_spec.__module__, find_spec.__qualname__ = "importlib.util", "find_spec"
    find_spec.__doc__ = find_plainly.__doc__
    module["find_spec"] = find_spec
