"""Reading a module's dict, where a lazy import has left only a placeholder."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MUTABLE_CLASS = 1 << 9


def is_lazy(value: object) -> bool:
    return type(value).__name__ == "lazy_import" and not type(value).__flags__ & MUTABLE_CLASS


def look_up(names: dict[str, Any], name: str, default: object = None) -> Any:
    value = names.get(name, default)
    if is_lazy(value):
        value = names[name] = value.resolve()
    return value


def resolved(names: dict[str, Any], name: str, default: object = None) -> Any:
    """The placeholder of an import that fails stays."""
    try:
        return look_up(names, name, default)
    except Exception:
        return names.get(name, default)
