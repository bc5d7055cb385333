"""The users that a program can see: only the one that it runs as, whose home is the private /tmp."""

import os
from collections import namedtuple

struct_passwd = namedtuple("struct_passwd", "pw_name pw_passwd pw_uid pw_gid pw_gecos pw_dir pw_shell")
_USER = struct_passwd("nobody", "x", os.getuid(), os.getgid(), "nobody", "/tmp", "/usr/sbin/nologin")


def getpwall() -> list[struct_passwd]:
    return [_USER]


def getpwuid(uid: int, /) -> struct_passwd:
    if not isinstance(uid, int):
        raise TypeError(f"uid should be integer, not {type(uid).__name__}")
    if uid != _USER.pw_uid:
        raise KeyError(f"getpwuid(): uid not found: {uid}")
    return _USER


def getpwnam(name: str, /) -> struct_passwd:
    if not isinstance(name, str):
        raise TypeError(f"getpwnam() argument must be str, not {type(name).__name__}")
    if name != _USER.pw_name:
        raise KeyError(f"getpwnam(): name not found: {name!r}")
    return _USER
