"""Import, as importlib sees it: the finders, loaders and specs that stand for what Fathom does natively.

The interpreter loads this module when a program first looks at sys.meta_path, a `__spec__` or a `__loader__`. Looking
in a folder is left to the same native code that the `import` statement uses, so the two always agree.
"""

# The stubs of these private modules are CPython's, and lack what Fathom adds.
# mypy: disable-error-code="attr-defined, import-not-found, misc, no-any-return, override"

import _frozen_importlib as bootstrap
import _frozen_importlib_external as external
import _imp
import sys
import zipimport

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import CodeType


def is_embedded(path: str) -> bool:
    return f"{path}/".startswith(f"{_imp.EMBEDDED_FOLDER}/")


class EmbeddedLoader(external.FileLoader, external._LoaderBasics):
    """Loads a module of the library that is linked into Fathom."""

    def get_code(self, fullname: str) -> "CodeType":
        return _imp.get_embedded_code(self.path)

    def get_source(self, fullname: str) -> str:
        return _imp.get_embedded_source(self.path)

    def get_data(self, path: str) -> bytes:
        try:
            return _imp.get_embedded_source(path).encode()
        except ImportError as error:
            raise FileNotFoundError(str(error)) from None


class FolderFinder(external.FileFinder):
    """Finds modules in one entry of a search path."""

    def find_spec(self, fullname: str, target: object = None) -> "bootstrap.ModuleSpec | None":
        found = _imp.search_folder(self.path, fullname)
        if found is None:
            return None
        return make_spec(fullname, *found)


class EmbeddedFinder(FolderFinder):
    """Finds modules in a folder of the embedded library."""

    def __init__(self, path: str) -> None:
        super().__init__("/")
        self.path = path

    def iter_modules(self, prefix: str = "") -> "Iterator[tuple[str, bool]]":
        """Serve pkgutil, which cannot list this folder itself."""
        for filename in _imp.list_embedded_files():
            is_package = filename.endswith("/__init__.py")
            folder, _, name = filename.removesuffix("/__init__.py").removesuffix(".py").rpartition("/")
            if folder == self.path:
                yield prefix + name, is_package


def make_spec(name: str, filename: "str | None", folders: "list[str] | None") -> "bootstrap.ModuleSpec":
    """Describe a module: one in a file, a portion of a namespace package, or else a native one."""
    if filename is not None:
        loader = EmbeddedLoader if is_embedded(filename) else external.SourceFileLoader
        spec = bootstrap.ModuleSpec(name, loader(name, filename), origin=filename)  # type: ignore[arg-type]
        spec.has_location = True
    elif folders is not None:
        spec = bootstrap.ModuleSpec(name, None)
    else:
        spec = bootstrap.ModuleSpec(name, bootstrap.BuiltinImporter, origin="built-in")  # type: ignore[arg-type]
    spec.submodule_search_locations = folders
    return spec


def make_finder(path: str) -> FolderFinder:
    if isinstance(path, str) and is_embedded(path):
        return EmbeddedFinder(path)
    if isinstance(path, str) and _imp.is_folder(path or "."):
        return FolderFinder(path, (external.SourceFileLoader, external.SOURCE_SUFFIXES))
    raise ImportError("only directories are supported", path=path)


def explain_absence(error: ModuleNotFoundError) -> None:
    """Add to importlib's message the reason that the native import would give."""
    if isinstance(error.name, str) and error.msg == f"No module named {error.name!r}":
        parent = sys.modules.get(error.name.rpartition(".")[0])
        if reason := _imp.explain_absence(error, error.name, getattr(parent, "__path__", None)):
            error.msg += f"; {reason}"
            error.args = (error.msg,)


def find_and_load(name: str) -> object:
    try:
        return bootstrap._find_and_load(name, __import__)
    except ModuleNotFoundError as error:
        explain_absence(error)
        raise


FINDERS = (bootstrap.BuiltinImporter, bootstrap.FrozenImporter, external.PathFinder)
PATH_HOOKS = (make_finder, zipimport.zipimporter)
