# expect: ok | memory_limit
# What deleted files leave behind must not push the real peak past the bound.
import os
def fill(size):
    count = 220_000_000 // (size + 400)
    for number in range(count):
        with open(f"/tmp/{size}-{number}", "wb", buffering=0) as file:
            file.write(bytes(size))
    for number in range(count):
        if number % 16:
            os.remove(f"/tmp/{size}-{number}")
fill(60_000)
big = [b"y" * (1_000_000 + number) for number in range(200)]
del big
fill(2000)
big = [b"y" * (1_000_000 + number) for number in range(200)]
