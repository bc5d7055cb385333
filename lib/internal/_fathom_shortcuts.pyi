# The native module in src/modules/shortcuts.
from typing import Any

def shortcut(name: str, function: object, /, *data: object) -> Any: ...
