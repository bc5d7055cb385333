"""For the modules that reach outside the sandbox: they import, and refuse when they are used."""

import _imp
import errno

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import NoReturn


def refuse(action: str, is_on_cpython: bool = False) -> "NoReturn":
    """`is_on_cpython` says whether the jail of that engine allows it."""
    error = PermissionError(errno.EPERM, f"a program in Fathom cannot {action}")
    _imp.mark_refusal(error, is_on_cpython)  # type: ignore[attr-defined]
    raise error


def refusing(action: str, is_on_cpython: bool = False) -> "Callable[..., NoReturn]":
    """Make a function that takes any arguments, and refuses."""

    def refusal(*_arguments: object, **_keywords: object) -> "NoReturn":
        refuse(action, is_on_cpython)

    return refusal
