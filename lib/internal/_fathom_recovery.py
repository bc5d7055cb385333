"""Puts right what the library's own `finally` and `__exit__` would have, had a stop not dropped them.

Running those as they are would not do: they wait for threads that are gone, and call the program's code. So each
function that leaves a mark has a repair here. A stop may fall between any two calls, so a repair assumes little about
how far its function had come, and one that fails is skipped. Locks need none: they lapse by themselves.

src/sessions/recovery.cpp runs this file afresh after each stop. It imports nothing.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType
    from typing import Any, TypeAlias

    # A `with` block: its bound exit method, and whether that was being called.
    Block: TypeAlias = tuple[Any, bool]
    Names: TypeAlias = dict[str, Any]

# These only put a setting back, and may do so twice, or after half of `__enter__`.
SETTINGS = {
    "catch_warnings",
    "_RedirectStream",
    "chdir",
    "_patch",
    "_patch_dict",
    "Token",
}


def attempt(function: "Callable[..., object]", *arguments: object) -> None:
    try:
        function(*arguments)
    except BaseException:
        pass


# ---- `with` blocks


def leave_decimal_context(decimal: "Any", manager: "Any") -> None:
    """That of another thread or task is gone already. Only entering again shows which context is the manager's."""
    current = decimal.getcontext()
    if manager.__enter__() is current:
        manager.__exit__(None, None, None)
    else:
        decimal.setcontext(current)


def leave_block(modules: "Names", leave: "Any") -> None:
    owner = leave.__qualname__.partition(".")[0]
    if owner in SETTINGS or owner == "Semaphore":
        leave(None, None, None)
    elif owner == "ContextManager":
        leave_decimal_context(modules["_decimal"], leave.__self__)
    elif owner == "_ContextManagerMixin":  # of the locks of asyncio
        leave.__self__.release()
    elif owner == "ExitStack":
        for _, callback in reversed(leave.__self__._exit_callbacks):
            attempt(leave_stacked_block, modules, callback)


def leave_stacked_block(modules: "Names", leave: "Any") -> None:
    code = getattr(leave.__func__, "__code__", None)
    if code is None or code.co_filename.startswith("<fathom>/"):
        leave_block(modules, leave)


def has_given_permit(leave: "Any", inner: "list[FrameType | Block]") -> bool:
    """Whether a semaphore's exit method had come far enough: release() counts as soon as it has its condition."""
    condition = getattr(leave.__self__, "_cond", None)
    return any(isinstance(each, tuple) and each[0].__self__ is condition for each in inner)


def return_permit(_module: "Names", variables: "Names") -> None:
    if variables["rc"]:
        variables["self"]._value += 1


def stop_waiting(_module: "Names", variables: "Names") -> None:
    variables["self"]._waiters.remove(variables["waiter"])


def empty_barrier(_module: "Names", variables: "Names") -> None:
    barrier = variables["self"]
    barrier._count = 0
    if not barrier.broken:
        barrier._state = 0


def end_repr(_module: "Names", variables: "Names") -> None:
    variables["repr_running"].clear()


# ---- Threads, and pools of them


def forget_threads(threading: "Any") -> None:
    """To the library, this is the child of a fork."""
    threading._after_fork()


def put_item_back(_module: "Names", variables: "Names") -> None:
    variables["self"]._items.appendleft(variables["item"])


def cancel_work(module: "Names", variables: "Names") -> None:
    future = variables["work_item"].future
    future._done_callbacks.clear()
    if future.running():
        future.set_exception(module["_base"].CancelledError())
    elif future.cancel() and future._state == module["_base"].CANCELLED:
        future.set_running_or_notify_cancel()


def empty_pool(module: "Names", pool: "Any") -> None:
    """Its next job then starts a thread."""
    pool._threads.clear()
    pool._idle_semaphore._value = 0
    while not pool._work_queue.empty():
        attempt(cancel_work, module, {"work_item": pool._work_queue.get_nowait()})


def end_submission(module: "Names", variables: "Names") -> None:
    empty_pool(module, variables["self"])


def end_thread(_module: "Names", variables: "Names") -> None:
    """A pool's thread may not have come to its loop yet, or may have outlived the pool."""
    thread = variables["self"]
    module = thread._target.__globals__
    if module["__name__"] == "concurrent.futures.thread":
        empty_pool(module, thread._args[0]())


# ---- asyncio


def stop_loop(module: "Names", variables: "Names") -> None:
    loop, tasks = variables["self"], module["tasks"]
    loop._run_forever_cleanup()
    tasks._current_tasks.pop(loop, None)

    due = {id(getattr(handle._callback, "__self__", None)) for handle in loop._ready}
    for task in tasks.all_tasks(loop):
        task._log_destroy_pending = False
        if id(task) in due or (task._fut_waiter is not None and not task._fut_waiter.done()):
            attempt(task.cancel)
        else:
            # It was running, or was about to, and nothing is left to wake it.
            attempt(module["futures"].Future.cancel, task)


def stop_waiting_for_future(module: "Names", variables: "Names") -> None:
    """Or else the loop's next run would end at once."""
    callback = module["_run_until_complete_cb"]
    for handle in variables["self"]._ready:
        if handle._callback is callback:
            handle.cancel()
    variables["future"].remove_done_callback(callback)


def end_runner(module: "Names", variables: "Names") -> None:
    signal, handler = module["signal"], variables.get("sigint_handler")
    if handler is not None and signal.getsignal(signal.SIGINT) is handler:
        signal.signal(signal.SIGINT, signal.default_int_handler)


# ---- Imports


def forget_module(modules: "Names", name: str) -> None:
    """Its submodules go too, since only importing them makes them attributes of the new package."""
    for each in [each for each in modules if each == name or each.startswith(name + ".")]:
        del modules[each]


def end_loading(module: "Names", variables: "Names") -> None:
    forget_module(module["sys"].modules, variables["name"])


def release_module_locks(bootstrap: "Any") -> None:
    bootstrap._module_locks.clear()
    bootstrap._blocking_on.data.clear()


# Each gets the function's globals and its variables.
REPAIRS: "dict[str, Callable[[Names, Names], None]]" = {
    "_frozen_importlib._find_and_load_unlocked": end_loading,
    "_queue.SimpleQueue.get": put_item_back,
    "asyncio.base_events.BaseEventLoop.run_forever": stop_loop,
    "asyncio.base_events.BaseEventLoop.run_until_complete": stop_waiting_for_future,
    "asyncio.runners.Runner.run": end_runner,
    "concurrent.futures.thread.ThreadPoolExecutor.submit": end_submission,
    "concurrent.futures.thread._worker": cancel_work,
    "importlib._bootstrap._find_and_load_unlocked": end_loading,  # `importlib` renames the module
    "reprlib.recursive_repr.<locals>.decorating_function.<locals>.wrapper": end_repr,
    "threading.Barrier.wait": empty_barrier,
    "threading.Condition.wait": stop_waiting,
    "threading.Semaphore.acquire": return_permit,
    "threading.Thread._bootstrap": end_thread,
}


def repair_frame(frame: "FrameType") -> None:
    owner, _, name = frame.f_code.co_qualname.rpartition(".")
    if name == "__enter__" and owner in SETTINGS:
        frame.f_globals[owner].__exit__(frame.f_locals["self"], None, None, None)
    elif repair := REPAIRS.get(f"{frame.f_globals['__name__']}.{frame.f_code.co_qualname}"):
        repair(frame.f_globals, frame.f_locals)


def repair_block(modules: "Names", leave: "Any", is_leaving: bool, inner: "list[FrameType | Block]") -> None:
    if not (is_leaving and leave.__qualname__ == "Semaphore.__exit__" and has_given_permit(leave, inner)):
        leave_block(modules, leave)


def tidy_up(modules: "Names", leftovers: "list[FrameType | Block]", half_imported: list[str]) -> None:
    """The leftovers of each thread come innermost first."""
    for name in half_imported:
        attempt(forget_module, modules, name)
    attempt(release_module_locks, modules.get("_frozen_importlib"))
    for index, each in enumerate(leftovers):
        if isinstance(each, tuple):
            attempt(repair_block, modules, *each, leftovers[max(index - 2, 0) : index])
        else:
            attempt(repair_frame, each)
    attempt(forget_threads, modules.get("threading"))
