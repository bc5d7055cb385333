"""For the modules that reach outside the sandbox: they import, and refuse when they are used."""

import errno

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import NoReturn


def refuse(action: str) -> "NoReturn":
    raise PermissionError(errno.EPERM, f"a program in Fathom cannot {action}")


def refusing(action: str) -> "Callable[..., NoReturn]":
    """Make a function that takes any arguments, and refuses."""

    def refusal(*_arguments: object, **_keywords: object) -> "NoReturn":
        refuse(action)

    return refusal
