"""Finds the `fathom` command. The wheel installs it as a script, so that running it starts no Python."""

import os
import sysconfig
from functools import cache
from pathlib import Path

from ._errors import Error


def binary_path() -> str:
    """The command that was installed with this package, unless the variable FATHOM_BINARY names another."""
    return os.environ.get("FATHOM_BINARY") or installed_binary()


@cache
def installed_binary() -> str:
    folder = Path(__file__).absolute().parent.parent
    # The installer's record has its path from here, except after `pip install` with --target or --editable.
    candidates = [folder / "bin" / "fathom"]
    for record in folder.glob("fathom_vm-*.dist-info/RECORD"):
        paths = (line.rsplit(",", 2)[0] for line in record.read_text().splitlines())
        candidates += [folder / path for path in paths if path.endswith("/fathom")]
    for candidate in [*candidates, Path(sysconfig.get_path("scripts"), "fathom")]:
        if candidate.is_file():
            return str(candidate.resolve())
    raise Error("the fathom command is missing: install fathom-vm with pip, or set FATHOM_BINARY to a built one")
