"""Memory maps, as copies: a file is read when it is mapped, and what is written to a shared map is written through.

A program in Fathom has no raw memory. The class is a bytearray only so that `re`, `struct` and `memoryview` take it.
"""

# A map has bytearray's storage, and not its interface.
# mypy: disable-error-code="override"

import errno
import operator
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

ACCESS_DEFAULT, ACCESS_READ, ACCESS_WRITE, ACCESS_COPY = range(4)
PROT_READ, PROT_WRITE, PROT_EXEC = 1, 2, 4
MAP_SHARED, MAP_PRIVATE, MAP_POPULATE = 1, 2, 0x8000
MAP_DENYWRITE, MAP_EXECUTABLE, MAP_NORESERVE, MAP_STACK = 0x800, 0x1000, 0x4000, 0x20000
MS_ASYNC, MS_INVALIDATE, MS_SYNC = 1, 2, 4
MAP_ANON = MAP_ANONYMOUS = 0x20
MADV_NORMAL, MADV_RANDOM, MADV_SEQUENTIAL, MADV_WILLNEED, MADV_DONTNEED = range(5)
PAGESIZE = ALLOCATIONGRANULARITY = 4096

error = OSError


def _at_offset(descriptor: int, offset: int, mode: str, use: "Callable[[Any], Any]") -> "Any":
    """Use the file at an offset, and leave its position as it was."""
    position = os.lseek(descriptor, 0, os.SEEK_CUR)
    try:
        with open(descriptor, mode, closefd=False) as file:
            file.seek(offset)
            return use(file)
    finally:
        os.lseek(descriptor, position, os.SEEK_SET)


def _read_file(descriptor: int, length: int, offset: int) -> bytes:
    import stat

    status = os.fstat(descriptor)
    if not stat.S_ISREG(status.st_mode) or offset % PAGESIZE:
        raise OSError(errno.EINVAL, os.strerror(errno.EINVAL))
    if length == 0 and status.st_size == 0:
        raise ValueError("cannot mmap an empty file")
    if length == 0 and offset >= status.st_size:
        raise ValueError("mmap offset is greater than file size")
    if offset + length > status.st_size:
        raise ValueError("mmap length is greater than file size")
    contents: bytes = _at_offset(descriptor, offset, "rb", lambda file: file.read(length or -1))
    return contents


class mmap(bytearray):
    __slots__ = ("__weakref__", "_access", "_descriptor", "_is_tracking", "_offset", "_position", "closed")

    def __init__(
        self,
        fileno: int,
        length: int,
        flags: int = MAP_SHARED,
        prot: int = PROT_READ | PROT_WRITE,
        access: int = ACCESS_DEFAULT,
        offset: int = 0,
        *,
        trackfd: bool = True,
    ) -> None:
        if length < 0 or offset < 0:
            raise OverflowError(f"memory mapped {'length' if length < 0 else 'offset'} must be positive")
        if access != ACCESS_DEFAULT and (flags != MAP_SHARED or prot != PROT_READ | PROT_WRITE):
            raise ValueError("mmap can't specify both access and flags, prot.")
        if access not in range(4):
            raise ValueError("mmap invalid access parameter.")
        if access == ACCESS_DEFAULT:
            access = ACCESS_READ if not prot & PROT_WRITE else ACCESS_COPY if flags & MAP_PRIVATE else ACCESS_WRITE
        if fileno == -1 and length == 0:
            raise OSError(errno.EINVAL, os.strerror(errno.EINVAL))
        super().__init__(bytes(length) if fileno == -1 else _read_file(fileno, length, offset))
        self._access, self._offset, self._position, self.closed = access, offset, 0, False
        self._is_tracking = trackfd
        self._descriptor = -1 if fileno == -1 else os.dup(fileno)

    def _require_open(self) -> None:
        if self.closed:
            raise ValueError("mmap closed or invalid")

    def _require_writable(self) -> None:
        self._require_open()
        if self._access == ACCESS_READ:
            raise TypeError("mmap can't modify a readonly memory map.")

    def _write_through(self, begin: int, end: int) -> None:
        if self._access == ACCESS_WRITE and self._descriptor != -1:
            _at_offset(self._descriptor, self._offset + begin, "wb", lambda file: file.write(self[begin:end]))

    def __len__(self) -> int:
        self._require_open()
        return super().__len__()

    def __getitem__(self, key: "Any") -> "Any":
        self._require_open()
        try:
            item = super().__getitem__(key)
        except IndexError:
            raise IndexError("mmap index out of range") from None
        return bytes(item) if isinstance(key, slice) else item

    def __setitem__(self, key: "Any", value: "Any") -> None:
        self._require_writable()
        if isinstance(key, slice):
            places = range(len(self))[key]
            if memoryview(value).nbytes != len(places):
                raise IndexError("mmap slice assignment is wrong size")
        else:
            self[key]
            places = range(len(self))[key:][:1]
        if places:
            super().__setitem__(key, value)
            self._write_through(min(places[0], places[-1]), max(places[0], places[-1]) + 1)

    def __delitem__(self, key: "Any") -> None:
        raise TypeError(f"mmap object doesn't support {'slice' if isinstance(key, slice) else 'item'} deletion")

    def __iter__(self) -> "Iterator[bytes]":
        return (self[index : index + 1] for index in range(len(self)))

    def __enter__(self) -> "mmap":
        self._require_open()
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    __repr__ = __str__ = object.__repr__

    def close(self) -> None:
        if self.closed:
            return
        self.flush()
        try:
            super().clear()
        except BufferError:
            raise BufferError("cannot close exported pointers exist") from None
        if self._descriptor != -1:
            os.close(self._descriptor)
        self.closed = True

    def flush(self, offset: int = 0, size: int = -1, /, *, flags: int = 0) -> None:
        """Write out what was changed through the buffer protocol, which the map cannot notice."""
        end = len(self) if size == -1 else offset + size
        if not 0 <= offset <= end <= len(self):
            raise ValueError("flush values out of range")
        self._write_through(offset, end)

    def madvise(self, option: int, start: int = 0, length: int | None = None, /) -> None:
        self._require_open()

    def size(self) -> int:
        self._require_open()
        if not self._is_tracking:
            raise ValueError("can't get size with trackfd=False")
        return len(self) if self._descriptor == -1 else os.fstat(self._descriptor).st_size

    def resize(self, size: int, /) -> None:
        if not self._is_tracking:
            raise ValueError("mmap can't resize with trackfd=False.")
        if self._access != ACCESS_WRITE:
            raise TypeError("mmap can't resize a readonly or copy-on-write memory map.")
        if size < 0:
            raise ValueError("new size out of range")
        super().__setitem__(slice(size, None), bytes(max(size - len(self), 0)))
        if self._descriptor != -1:
            os.ftruncate(self._descriptor, self._offset + size)

    def tell(self) -> int:
        self._require_open()
        return self._position

    def seek(self, distance: int, whence: int = os.SEEK_SET, /) -> int:
        if whence not in range(3):
            raise ValueError("unknown seek type")
        position = (0, self._position, len(self))[whence] + operator.index(distance)
        if not 0 <= position <= len(self):
            raise ValueError("seek out of range")
        self._position = position
        return position

    def seekable(self) -> bool:
        return True

    def find(self, wanted: bytes, start: int | None = None, end: int | None = None, /) -> int:
        return super().find(wanted, self.tell() if start is None else start, end)

    def rfind(self, wanted: bytes, start: int | None = None, end: int | None = None, /) -> int:
        return super().rfind(wanted, self.tell() if start is None else start, end)

    def read(self, count: int | None = None, /) -> bytes:
        data: bytes = self[self._position : None if count is None or count < 0 else self._position + count]
        self._position += len(data)
        return data

    def read_byte(self) -> int:
        if self._position >= len(self):
            raise ValueError("read byte out of range")
        return self.read(1)[0]

    def readline(self) -> bytes:
        newline = self.find(b"\n")
        return self.read(None if newline < 0 else newline + 1 - self._position)

    def write(self, data: bytes, /) -> int:
        self._require_writable()
        count = memoryview(data).nbytes
        if self._position + count > len(self):
            raise ValueError("data out of range")
        self[self._position : self._position + count] = data
        self._position += count
        return count

    def write_byte(self, byte: int, /) -> None:
        if self._position >= len(self):
            raise ValueError("write byte out of range")
        self.write(bytes([byte]))

    def move(self, target: int, source: int, count: int, /) -> None:
        self._require_writable()
        if min(target, source, count) < 0 or max(target, source) + count > len(self):
            raise ValueError("source, destination, or count out of range")
        self[target : target + count] = self[source : source + count]
