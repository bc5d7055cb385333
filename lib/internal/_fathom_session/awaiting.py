"""Runs code that awaits at its top level, on a loop that lasts as long as the session."""

import asyncio

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any, TypeAlias

    # The value, and the exception.
    Outcome: TypeAlias = tuple[object, BaseException | None]

IS_COROUTINE = 0x80
loop = asyncio.new_event_loop()


async def run_parts(statements: "CodeType | None", expression: "CodeType | None", names: "dict[str, Any]") -> "Outcome":
    value = None
    try:
        for code in filter(None, (statements, expression)):
            value = eval(code, names)
            if code.co_flags & IS_COROUTINE:
                value = await value
    except BaseException as error:
        return None, error.with_traceback(error.__traceback__ and error.__traceback__.tb_next)
    return value, None


def unwind_tasks() -> None:
    """Each may end with a SystemExit, which leaves the loop at once."""
    tasks = asyncio.all_tasks(loop)
    for task in tasks:
        task.cancel()
    ending = asyncio.gather(*tasks, return_exceptions=True) if tasks else None
    while ending and not ending.done():
        try:
            loop.run_until_complete(ending)
        except (SystemExit, KeyboardInterrupt):
            pass


def run_on_loop(statements: "CodeType | None", expression: "CodeType | None", names: "dict[str, Any]") -> "Outcome":
    global loop
    if loop.is_closed():
        loop = asyncio.new_event_loop()
    task = loop.create_task(run_parts(statements, expression, names), name="top level")
    try:
        value, error = loop.run_until_complete(task)
    except BaseException as escaped:
        value, error = None, escaped
    if not task.done() or (error is not None and type(error).__name__ == "Stop"):
        unwind_tasks()
    return value, error
