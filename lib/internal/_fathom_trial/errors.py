"""Describing an exception that ends a call or a test's case, but not the run."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from _fathom_trial.engine import Engine

LONGEST_MESSAGE = 2000


def list_sites(error: BaseException, engine: Engine) -> list[tuple[str, str, int]]:
    """The author, the file and the line of each frame, outermost first."""
    sites = []
    entry = BaseException.__traceback__.__get__(error)  # type: ignore[union-attr]
    while entry is not None:
        code = entry.tb_frame.f_code
        sites.append((engine.author_of(code), code.co_filename, entry.tb_lineno))
        entry = entry.tb_next
    return sites  # type: ignore[return-value]


def describe_exception(error: BaseException, sites: list[tuple[str, str, int]]) -> dict[str, Any]:
    try:
        message = str(error)
    except Exception:
        message = "<exception str() failed>"
    lines = [line for author, _, line in sites if author in ("program", "test")]
    return {"type": str(type(error).__name__), "message": message[:LONGEST_MESSAGE], "line": lines[-1] if lines else 0}
