"""Has `getclosurevars` find the names that a function loads without CPython's bytecode."""

from types import FunctionType, SimpleNamespace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def get_instructions(code: "Any") -> list[SimpleNamespace]:
    return [
        SimpleNamespace(opname="LOAD_GLOBAL" if is_global else "LOAD_ATTR", argval=name)
        for name, is_global in code._loaded_names()
    ]


def amend(module: "dict[str, Any]") -> None:
    names = module | {"dis": SimpleNamespace(get_instructions=get_instructions)}
    module["getclosurevars"] = FunctionType(module["getclosurevars"].__code__, names)
