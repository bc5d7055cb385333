# A short thread runs in one piece as soon as it is started, even through code that has not run before.
# fathom-only: on CPython this is usual, but depends on the machine's load
import threading


def main():
    class Fresh:
        def total(self):
            return sum(number for number in range(100))

    print(Fresh().total())  # expect: 4950


threading.Thread(target=main).start()
print("after")  # expect: after
