import os
import select
import threading

reader, writer = os.pipe()
print(select.select([reader], [writer], [], 0) == ([], [writer], []))  # expect: True


def produce():
    with open(writer, "wb") as file:
        for _ in range(3):
            file.write(b"x" * 100_000)


threading.Thread(target=produce).start()
with open(reader, "rb") as file:
    print(len(file.read()))  # expect: 300000

reader, writer = os.pipe()
os.set_blocking(reader, False)
with open(reader, "rb", buffering=0) as file:
    print(file.read(1), os.write(writer, b"ab"), file.read())  # expect: None 2 b'ab'
try:
    os.write(writer, b"c")
except BrokenPipeError as error:
    print(error)  # expect: [Errno 32] Broken pipe
