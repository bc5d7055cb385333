"""Looking for shared libraries, of which a program can see none."""


def find_library(name: str) -> None:
    return None
