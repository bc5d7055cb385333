"""dataclasses: an order book with ordered, frozen and nested records."""
import heapq
from dataclasses import asdict, astuple, dataclass, field, replace
from typing import NamedTuple, Optional


@dataclass(frozen=True)
class Instrument:
    symbol: str
    venue: str = "X"


@dataclass(order=True)
class Order:
    priority: int
    number: int
    price: int = field(compare=False)
    size: int = field(compare=False)
    owner: Optional[str] = field(default=None, compare=False)

    def __post_init__(self):
        if self.size <= 0:
            raise ValueError("an order needs a size")


class Trade(NamedTuple):
    instrument: Instrument
    price: int
    size: int


@dataclass(slots=True)
class Book:
    instrument: Instrument
    bids: list[Order] = field(default_factory=list)
    asks: list[Order] = field(default_factory=list)

    def submit(self, order: Order, is_buy: bool) -> list[Trade]:
        heapq.heappush(self.bids if is_buy else self.asks, order)
        trades = []
        while self.bids and self.asks and self.bids[0].price >= self.asks[0].price:
            size = min(self.bids[0].size, self.asks[0].size)
            trades.append(Trade(self.instrument, self.asks[0].price, size))
            for side in (self.bids, self.asks):
                best = heapq.heappop(side)
                if best.size > size:
                    heapq.heappush(side, replace(best, size=best.size - size))
        return trades


books: dict[Instrument, Book] = {}
trades: list[Trade] = []
state = 7
for number in range(45000):
    state = state * 48271 % 2147483647
    instrument = Instrument("ABCDEFGH"[state % 8] * 3)
    if instrument not in books:
        books[instrument] = Book(instrument)
    price, is_buy = 1000 + state // 8 % 40, state // 512 % 2 == 0
    order = Order(-price if is_buy else price, number, price, 1 + state // 1024 % 50, owner=f"user{state % 97}")
    trades += books[instrument].submit(order, is_buy)

print(len(trades), sum(trade.price * trade.size for trade in trades), trades[-1])
snapshots = [asdict(book) for book in books.values()]
print(sum(len(snapshot["bids"]) for snapshot in snapshots), sum(len(repr(book)) for book in books.values()))
print(min(astuple(order) for book in books.values() for order in book.asks))
