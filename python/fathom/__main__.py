"""`python -m fathom` is the `fathom` command."""

import os
import sys

from ._binary import binary_path

if __name__ == "__main__":
    os.execv(binary_path(), ["fathom", *sys.argv[1:]])
