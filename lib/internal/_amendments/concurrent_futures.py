"""There is only one interpreter. The pool of them has its name all the same, and refuses to be made."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def amend(module: "dict[str, Any]") -> None:
    def initialize(*_arguments: object, **_keywords: object) -> None:
        from _fathom_refusal import refuse

        refuse("start another interpreter", is_on_cpython=True)

    name = "InterpreterPoolExecutor"
    module[name] = type(name, (module["Executor"],), {"__init__": initialize, "__module__": module["__name__"]})
    module["__all__"].append(name)
