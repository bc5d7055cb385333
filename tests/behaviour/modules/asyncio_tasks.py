# Futures and tasks: results, errors, cancellation, context, and their reprs.
import asyncio
import contextvars

place = contextvars.ContextVar("place", default="outside")


async def visit(future):
    place.set("inside")
    return await future


async def main():
    future = asyncio.get_running_loop().create_future()
    task = asyncio.create_task(visit(future))
    await asyncio.sleep(0)
    print(future, task.get_name(), len(asyncio.all_tasks()))  # expect: <Future pending cb=[Task.task_wakeup()]> Task-2 2
    for attempt in future.result, lambda: (future.set_result(7), future.set_result(8)):
        try:
            attempt()
        except asyncio.InvalidStateError as error:
            print(error)
    # expect: Result is not set.
    # expect: invalid state
    print(await task, place.get(), len(asyncio.all_tasks()))  # expect: 7 outside 1

    failing = asyncio.Future()
    failing.set_exception(KeyError("lost"))
    print(await asyncio.gather(visit(failing), asyncio.sleep(0.001, "slept"), return_exceptions=True))  # expect: [KeyError('lost'), 'slept']

    waiting = asyncio.Future()
    task = asyncio.create_task(visit(waiting))
    await asyncio.sleep(0)
    task.cancel("enough")
    try:
        await task
    except asyncio.CancelledError as error:
        print(error, task.cancelled(), waiting.cancelled(), task.cancelling())  # expect: enough True True 1


asyncio.run(main())
