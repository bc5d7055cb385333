"""A child's line to the supervisor. See src/workers/cpython/messages.h.

A program may patch any module, so what is needed of one is bound before it runs.
"""

import sys
from _thread import RLock
from os import fsdecode, write
from typing import Any

from . import LENGTH, receive


class Order:
    """What the child is to do."""

    def __init__(self, descriptor: int) -> None:
        self.token, form, self.source, filename, first_path, self.prelude, seed, *limits = receive(descriptor)
        self.form, self.filename, self.first_path = map(fsdecode, (form, filename, first_path))
        self.seed = int(seed) if seed else None
        self.recursion_limit, self.int_digits_limit = (min(int(limit), 2**31 - 1) for limit in limits)
        self.arguments, self.plan, self.file_names, self.served_folders = (
            [fsdecode(text) for text in receive(descriptor)] for _ in range(4)
        )


def encode(text: str | bytes) -> bytes:
    return text if isinstance(text, bytes) else str.encode(text, "utf-8", "surrogatepass")


class Channel:
    def __init__(self, descriptor: int, token: bytes) -> None:
        self._descriptor = descriptor
        self._token = token
        self._lock = RLock()
        self.streams: list[Any] = []  # those that the program began with

    def tell(self, *texts: str | bytes) -> None:
        body = LENGTH.pack(len(texts)) + b"".join(LENGTH.pack(len(text)) + text for text in map(encode, texts))
        unsent = memoryview(self._token + LENGTH.pack(len(body)) + body)
        with self._lock:
            try:
                while unsent:
                    unsent = unsent[write(self._descriptor, unsent) :]
            except OSError:
                pass  # the program has closed it, and only the exit status will count

    def ask(self, *texts: str) -> list[bytes]:
        with self._lock:
            self.tell(*texts)
            return self.listen()

    def listen(self) -> list[bytes]:
        return receive(self._descriptor)

    def flush_streams(self) -> bool:
        """False if some of the standard output is lost."""
        output = getattr(sys, "stdout", None)
        is_whole = True
        for stream in (output, getattr(sys, "stderr", None), *self.streams):
            try:
                if stream is not None and not getattr(stream, "closed", False):
                    stream.flush()
            except Exception:
                is_whole = is_whole and stream is not output
        return is_whole

    # For _fathom_trial.

    def record(self, text: str) -> None:
        self.flush_streams()
        self.ask("record", text)

    def report(self, text: str) -> None:
        self.tell("report", text[: 1 << 20])

    def accuse(self, sentence: str) -> None:
        self.tell("accuse", sentence[:1000])
