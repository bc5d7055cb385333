# The native module in src/modules/errors/modules.cpp.
from types import CodeType

def kept_text(code: CodeType, /) -> str: ...
