"""The built-ins that programs seldom use: help, the notices, and anext() with a default."""

import sys
from collections.abc import Awaitable, Generator


def show_help(*subjects: object) -> None:
    import pydoc

    pydoc.help(*subjects)


def show_copyright() -> None:
    print(sys.copyright)


def show_credits() -> None:
    print("Fathom runs the standard library of CPython, by the Python Software Foundation and its contributors.")


def show_license() -> None:
    print("Fathom is under the MIT licence. `fathom --licences` shows the terms of what it includes.")


class AwaitableWithDefault:
    def __init__(self, awaitable: Awaitable[object], default: object) -> None:
        self._awaitable = awaitable
        self._default = default
        self._steps = self._run().__await__()

    async def _run(self) -> object:
        try:
            return await self._awaitable
        except StopAsyncIteration:
            return self._default

    def __await__(self) -> Generator[object, object, object]:
        return self._steps

    def send(self, value: object) -> object:
        return self._steps.send(value)

    def throw(self, exception: BaseException) -> object:
        return self._steps.throw(exception)

    def close(self) -> None:
        self._steps.close()
