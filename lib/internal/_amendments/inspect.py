"""Has `getclosurevars` do without CPython's bytecode, and `getfile` find the run of a session that defined a class."""

from types import FunctionType, SimpleNamespace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def get_instructions(code: "Any") -> list[SimpleNamespace]:
    return [
        SimpleNamespace(opname="LOAD_GLOBAL" if is_global else "LOAD_ATTR", argval=name)
        for name, is_global in code._loaded_names()
    ]


def find_defining_run(kind: type) -> str | None:
    """The latest with the class's statement at its line, unless a method says which."""
    from _fathom_sources import kept_sources

    texts: dict[str, str] = kept_sources()
    first_line = vars(kind).get("__firstlineno__", 1)
    for value in vars(kind).values():
        code = getattr(getattr(value, "__func__", value), "__code__", None)
        if code and code.co_qualname.startswith(f"{kind.__qualname__}.") and code.co_filename in texts:
            return str(code.co_filename)
    for filename, text in reversed(texts.items()):
        lines = [line.strip() for line in text.splitlines()[first_line - 1 :]]
        statement = next((line for line in lines if line.startswith("class ")), "")
        name = statement.removeprefix("class ").translate(dict.fromkeys(b"([:", " ")).split()[:1]
        if name == [kind.__name__] and lines[0].startswith(("@", "class ")):
            return filename
    return None


def amend(module: "dict[str, Any]") -> None:
    find_file = module["getfile"]

    def getfile(object: "Any") -> "Any":
        """Work out which source or compiled file an object was defined in."""
        is_candidate = isinstance(object, type) and getattr(object, "__module__", None) == "__main__"
        return (is_candidate and find_defining_run(object)) or find_file(object)

    getfile.__module__, getfile.__qualname__ = "inspect", "getfile"
    module["getfile"] = getfile
    names = module | {"dis": SimpleNamespace(get_instructions=get_instructions)}
    module["getclosurevars"] = FunctionType(module["getclosurevars"].__code__, names)
