# The modules that reach outside import, and have enough in them for an event loop.
import asyncio
import signal
import socket


async def delayed(value, seconds):
    await asyncio.sleep(seconds)
    return value


async def main():
    return await asyncio.gather(delayed(1, 0.002), delayed(2, 0), asyncio.to_thread(abs, -3))


print(asyncio.run(main()))  # expect: [1, 2, 3]
left, right = socket.socketpair()
with left, right:
    left.sendall(b"hello")
    print(right.recv(4), socket.inet_ntoa(socket.inet_aton("10.1")), signal.SIGTERM.value)
    # expect: b'hell' 10.0.0.1 15
