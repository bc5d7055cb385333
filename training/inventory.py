"""Dicts, collections, dataclasses, enums, dates and decimals."""
import datetime
import enum
from collections import Counter, OrderedDict, defaultdict, deque, namedtuple
from dataclasses import dataclass
from decimal import Decimal

Delivery = namedtuple("Delivery", "part shelf count")


class Grade(enum.IntEnum):
    POOR = 0
    FAIR = 1
    GOOD = 2


@dataclass(frozen=True)
class Shelf:
    aisle: str
    level: int


deliveries = [Delivery(f"part{n * n % 2003}", Shelf("xyz"[n % 3], n % 11), n % 13) for n in range(70000)]
stock, places, recent, latest, pairs = defaultdict(int), {}, OrderedDict(), deque(maxlen=20), {}
for number, delivery in enumerate(deliveries):
    part, shelf, count = delivery
    stock[part] += delivery.count
    places.setdefault(shelf, set()).add(part)
    pairs[part, count] = pairs.get((part, count), 0) + 1
    if part in recent:
        recent.move_to_end(part)
    else:
        recent[part] = number
        if len(recent) > 300:
            recent.popitem(last=False)
    latest.appendleft(count)
    if latest[-1] == latest[0] or Grade(count % 3) is Grade.GOOD:
        places[shelf].discard(part)
print(len(pairs), sum(map(len, places.values())), Counter(delivery.part for delivery in deliveries).most_common(2))

for _ in range(100):
    low = {part: count for part, count in stock.items() if count < 420}
    by_count = dict(zip(low.values(), low.keys()))
    for count in list(by_count):
        del low[by_count.pop(count)]
sums, running, matches = {0: 1}, 0, 0
for delivery in deliveries * 4:
    running += delivery[2] - 5
    if running - 30 in sums:
        matches += sums[running - 30]
    sums[running] = sums.get(running, 0) + 1
print(len(low), matches, sum(Counter(part) == Counter("part121") for part in stock))

day, value = datetime.datetime(2001, 1, 1), Decimal("0.00")
for delivery in deliveries[:3000]:
    day += datetime.timedelta(hours=delivery.count)
    if day.weekday() != 6 and day < datetime.datetime(2030, 1, 1):
        value += (Decimal("4.99") * delivery.count / 3).quantize(Decimal("0.01"))
print(day, value)
