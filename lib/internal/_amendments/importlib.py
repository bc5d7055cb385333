"""Lets `import_module` say why a module is missing, as the `import` statement does."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def amend(module: "dict[str, Any]") -> None:
    import_plainly = module["import_module"]

    def import_module(name: str, package: str | None = None) -> object:
        try:
            return import_plainly(name, package)
        except ModuleNotFoundError as error:
            __import__("_fathom_import").explain_absence(error)
            raise

    import_module.__module__, import_module.__qualname__ = "importlib", "import_module"
    import_module.__doc__ = import_plainly.__doc__
    module["import_module"] = import_module
