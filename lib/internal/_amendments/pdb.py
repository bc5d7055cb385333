"""Has `pdb` find the first line of a function without CPython's bytecode."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any


def find_first_executable_line(code: "CodeType") -> int:
    later_lines = (line for start, _, line in code.co_lines() if start != 0 and line is not None)
    return next(later_lines, code.co_firstlineno)


def amend(module: "dict[str, Any]") -> None:
    module["find_first_executable_line"] = find_first_executable_line
