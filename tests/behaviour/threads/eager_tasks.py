import asyncio


async def child(name):
    print(name, asyncio.current_task().get_name())
    if name == "slow":
        await asyncio.sleep(0)
        print([waiter.get_name() for waiter in asyncio.current_task()._asyncio_awaited_by])


async def main():
    asyncio.current_task().set_name("main")
    quick = asyncio.create_task(child("quick"), name="first", eager_start=True)  # expect: quick first
    slow = asyncio.create_task(child("slow"), name="second", eager_start=True)  # expect: slow second
    print(quick.done(), quick.get_coro(), len(asyncio.all_tasks()))  # expect: True None 2
    await slow  # expect: ['main']


asyncio.run(main())
