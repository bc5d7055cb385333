"""Many small objects: a leftist heap, a rope of text, and polynomials as chains of terms."""


class Heap:
    __slots__ = ("priority", "heavy", "light", "rank")

    def __init__(self, priority):
        self.priority = priority
        self.heavy = self.light = None
        self.rank = 1


class Rope:
    def __init__(self, text="", parts=()):
        self.text = text
        self.parts = parts


class Term:
    def __init__(self, power=0, factor=0, lower=None):
        self.power = power
        self.factor = factor
        self.lower = lower


def rank(heap):
    return heap.rank if heap else 0


def meld(first, second):
    if first is None or second is None:
        return first or second
    if second.priority < first.priority:
        first, second = second, first
    first.light = meld(first.light, second)
    if rank(first.heavy) < rank(first.light):
        first.heavy, first.light = first.light, first.heavy
    first.rank = 1 + min(rank(first.heavy), rank(first.light))
    return first


def pieces(rope):
    if rope.text:
        yield rope.text
    for part in rope.parts:
        yield from pieces(part)


def add(a, b):
    head = tail = Term()
    while a and b:
        if a.power == b.power:
            tail.lower, a, b = Term(a.power, (a.factor + b.factor) % 1009), a.lower, b.lower
        elif a.power > b.power:
            tail.lower, a = Term(a.power, a.factor), a.lower
        else:
            tail.lower, b = Term(b.power, b.factor), b.lower
        tail = tail.lower
    tail.lower = a or b
    return head.lower


def polynomial(powers):
    highest = None
    for power in reversed(powers):
        highest = Term(power, power % 7 + 1, lower=highest)
    return highest


heap = None
for n in range(60000):
    heap = meld(heap, Heap(n * 7919 % 100003))
    if n % 3 == 0:
        heap = meld(heap.heavy, heap.light)
ropes = [Rope(str(n)) for n in range(20000)]
while len(ropes) > 1:
    ropes = [Rope(parts=ropes[start : start + 3]) for start in range(0, len(ropes), 3)]
kept = []
for turn in range(12):
    powers = [int(text) for text in pieces(ropes[0])][::-1]
    kept = [*kept[-4:], add(polynomial(powers[::2]), polynomial(powers[turn::3]))]
print(heap.priority, heap.rank, len(powers), kept[-1].lower.factor)
