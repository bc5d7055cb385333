"""A run that waits for a person: it pauses in a host call, is dumped to a file, and goes on in a new process."""

import subprocess
import sys
import tempfile
from pathlib import Path

import fathom

PROGRAM = """
orders = late_orders()
print(f"Refunding {len(orders)} orders.")
total = sum(order["price"] for order in orders)
approver = refund(total=total)
f"Done: {total} refunded, by {approver}."
"""


def late_orders() -> list[dict[str, int]]:
    """The orders that came late."""
    return [{"price": 40}, {"price": 65}, {"price": 25}]


def refund(total: int) -> str:
    """Refunds the total, once someone has agreed, and gives their name."""
    raise fathom.Pause


TOOLS: fathom.Functions = {"late_orders": late_orders, "refund": refund}


def begin(path: Path) -> None:
    with fathom.Pool() as pool, pool.session(TOOLS) as session:
        result = session.run(PROGRAM)
        assert result.call is not None
        print(f"{result.stdout}Waiting for approval of {result.call.name}(total={result.call.kwargs['total']})")
        path.write_bytes(session.dump())


def approve(path: Path, approver: str) -> None:
    """Loading calls late_orders() no second time, and prints nothing again."""
    with fathom.Pool() as pool, pool.load(path.read_bytes(), TOOLS) as session:
        print(session.resume(approver).value)


if __name__ == "__main__":
    if len(sys.argv) == 3:
        approve(Path(sys.argv[1]), sys.argv[2])
    else:
        with tempfile.TemporaryDirectory() as folder:
            begin(Path(folder, "waiting"))
            sys.stdout.flush()
            subprocess.run([sys.executable, __file__, Path(folder, "waiting"), "Ada"], check=True)
