# expect: ok True
# at a million levels: ok True
# Dropping the head of a linked list frees it all the way to the tail.
import gc
import sys
import weakref

sys.setrecursionlimit(10**7)
N = 200_000

class Link:
    def __init__(self, rest):
        self.rest = rest

head = Link(None)
tail = weakref.ref(head)
for _ in range(N):
    head = Link(head)
del head
gc.collect()
print(tail() is None)
