"""Each thread has a running loop of its own."""

import asyncio
import gc
import threading

asyncio._set_running_loop(["main"])


def work():
    print(asyncio._get_running_loop())  # expect: None
    asyncio._set_running_loop(["other"])
    gc.collect()
    print(asyncio.get_running_loop())  # expect: ['other']


thread = threading.Thread(target=work)
thread.start()
thread.join()
print(asyncio.get_running_loop())  # expect: ['main']
asyncio._set_running_loop(None)
