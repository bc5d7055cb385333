"""What the stand-in for `_opcode` takes from the library, which the type checker does not know."""

HAVE_ARGUMENT: int
opmap: dict[str, int]
