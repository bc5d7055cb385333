"""Rich draws tables, Markdown, source code and tracebacks."""

import collections
import dataclasses

from rich.console import Console
from rich.markdown import Markdown
from rich.panel import Panel
from rich.progress import track
from rich.syntax import Syntax
from rich.table import Table


@dataclasses.dataclass
class Item:
    name: str
    counts: object


def divide(divisor: int) -> float:
    return 1 / divisor


console = Console(width=70, force_terminal=True, color_system="truecolor", log_time=False, _environ={})
table = Table("name", "size", title="Things :rocket:")
for size in range(40):
    table.add_row(f"[bold red]漢字[/] {size}", str(7**size))
console.print(Panel(table), Markdown("# Title\n\n* one\n* **two**\n\n```python\nx = 1\n```"))
console.print(Syntax.from_path(__file__, line_numbers=True))
console.print([Item("a" * 50, collections.Counter("hello")), collections.deque(range(3)), collections.defaultdict(int)])
try:
    divide(0)
except ZeroDivisionError:
    console.print_exception()
print(sum(track(range(100), console=Console(quiet=True))))
