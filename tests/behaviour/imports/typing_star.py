# `from typing import *` gives every name, those that other modules must be loaded for too.
from typing import *
def uses_costly():
    return ContextManager[int], ForwardRef("a")
print(List[int], Pattern[str], *uses_costly())
# expect: typing.List[int] typing.Pattern[str] typing.ContextManager[int, bool | None] ForwardRef('a')
# ruff: noqa: F403, F405
