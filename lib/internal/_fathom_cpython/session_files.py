"""The caller's way to a session's files. It is taken inside the jail, so it reaches only what a program could."""

import errno
import os
import stat
from collections.abc import Iterable, Iterator
from importlib import invalidate_caches
from io import FileIO

from .channel import Channel

PIECE_SIZE = 1 << 20


def open_plain_file(path: bytes, mode: str) -> FileIO:
    """A pipe or a device might never end."""
    file = FileIO(path, mode, opener=lambda name, flags: os.open(name, flags | os.O_NONBLOCK, 0o644))
    if not stat.S_ISREG(os.fstat(file.fileno()).st_mode):
        file.close()
        raise OSError(errno.EACCES, "it is not a plain file")
    return file


def write_file(path: bytes, pieces: Iterable[bytes]) -> None:
    """A path that ends in a slash is a folder."""
    folder, name = os.path.split(path)
    if folder and not os.path.lexists(folder):
        os.makedirs(folder)
    if not name and os.path.isdir(folder) and not any(pieces):
        return
    with open_plain_file(path, "w") as file:
        for piece in pieces:
            unwritten = memoryview(piece)
            while unwritten:
                unwritten = unwritten[os.write(file.fileno(), unwritten) :]
    invalidate_caches()  # it may be a module


def read_file(path: bytes, limit: int) -> Iterator[bytes]:
    with open_plain_file(path, "r") as file:
        if os.fstat(file.fileno()).st_size > limit:
            raise OSError(errno.EFBIG, "it is larger than the memory limit")
        while piece := file.read(PIECE_SIZE):
            yield piece


class Files:
    def __init__(self, channel: Channel, data_folders: list[bytes]) -> None:
        self.channel = channel
        self.private_folders = [os.getcwdb(), *data_folders]
        self.device = os.stat(".").st_dev

    def list_files(self) -> Iterator[bytes]:
        """What is granted may be mounted among them, and is on another device."""
        for root in self.private_folders:
            for folder, inner_folders, names in os.walk(root):
                inner_folders[:] = [name for name in inner_folders if self.is_private(folder + b"/" + name)]
                yield from filter(self.is_private, (folder + b"/" + name for name in names))

    def is_private(self, path: bytes) -> bool:
        return os.lstat(path).st_dev == self.device

    def serve(self, kind: bytes, details: list[bytes]) -> None:
        # What is to be written follows in pieces, and then comes an empty one.
        given = iter(lambda: self.channel.listen()[0], b"") if kind == b"write" else iter(())
        code = 0
        try:
            if kind == b"write":
                write_file(details[0], given)
            else:
                for piece in read_file(details[0], int(details[1])) if kind == b"read" else self.list_files():
                    self.channel.tell("piece", piece)
        except Exception as error:
            code = getattr(error, "errno", None) or errno.EINVAL
        for _ in given:
            pass
        self.channel.tell("reply", str(code))
