"""Finds the function that `breakpoint()` calls. https://peps.python.org/pep-0553/"""

import os
import sys
import warnings
from collections.abc import Callable


def find_hook() -> Callable[..., object] | None:
    setting = None if sys.flags.ignore_environment else os.environ.get("PYTHONBREAKPOINT")
    if setting == "0":
        return None
    module, dot, name = (setting or "pdb.set_trace").rpartition(".")
    module = module if dot else "builtins"
    try:
        if module:
            __import__(module)
            hook: Callable[..., object] = getattr(sys.modules[module], name)
            return hook
    except (ImportError, AttributeError):
        pass
    warnings.warn(f'Ignoring unimportable $PYTHONBREAKPOINT: "{setting}"', RuntimeWarning, stacklevel=2)
    return None
