"""The host functions that the histories of program_generator/histories.py call."""

import asyncio
import random
import time
from typing import Any

import fathom


class Refused(Exception):
    def __init__(self, code: int) -> None:
        super().__init__(f"refused with {code}")
        self.code = code


class Host:
    def __init__(self) -> None:
        self.call_count = 0

    def functions(self) -> fathom.Functions:
        def counted(function: Any) -> Any:
            def call(*arguments: Any) -> Any:
                self.call_count += 1
                return function(*arguments)

            return call

        def slowly(value: Any) -> Any:
            time.sleep(random.random() / 500)
            return value

        def fail(code: int) -> None:
            raise Refused(code)

        plain: dict[str, Any] = {
            "echo": lambda value: value,
            "noise": random.random,
            "slowly": slowly,
            "fail": fail,
            "finish": fathom.Stop,
            "approve": lambda _: fathom.Pause(),
        }
        awaited: dict[str, Any] = {
            "fetch": lambda value: asyncio.sleep(random.random() / 500, value),
            "approve_later": plain["approve"],
        }
        return {name: counted(function) for name, function in plain.items()} | {
            name: fathom.awaitable(counted(function)) for name, function in awaited.items()
        }
