"""The groups that a program can see: only the one that it runs in."""

import os
from collections import namedtuple

struct_group = namedtuple("struct_group", "gr_name gr_passwd gr_gid gr_mem")
_NAME = "nogroup"


def getgrall() -> list[struct_group]:
    return [struct_group(_NAME, "x", os.getgid(), [])]


def getgrgid(id: int) -> struct_group:
    if not isinstance(id, int):
        raise TypeError(f"gid should be integer, not {type(id).__name__}")
    if id != os.getgid():
        raise KeyError(f"getgrgid(): gid not found: {id}")
    return getgrall()[0]


def getgrnam(name: str) -> struct_group:
    if not isinstance(name, str):
        raise TypeError(f"getgrnam() argument 'name' must be str, not {type(name).__name__}")
    if name != _NAME:
        raise KeyError(f"getgrnam(): name not found: {name!r}")
    return getgrall()[0]
