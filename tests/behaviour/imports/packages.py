# Packages, relative imports, namespace packages and circular imports.
import os
import sys

FILES = {
    "shapes/__init__.py": "__all__ = ['circle', 'SIDES']\nSIDES = 4",
    "shapes/circle.py": "from . import SIDES\nfrom .util import double\nAREA = double(SIDES)",
    "shapes/util.py": "def double(number): return 2 * number",
    "shapes/escape.py": "from .. import anything",
    "loose/part.py": "NAME = __name__, __package__",
    "chicken.py": "import egg\nFIRST = 1",
    "egg.py": "from chicken import FIRST",
    "replaced.py": "import sys\nsys.modules[__name__] = 'something else'",
}
ROOT = os.getcwd()
for name, text in FILES.items():
    os.makedirs(os.path.dirname(f"{ROOT}/{name}"), exist_ok=True)
    with open(f"{ROOT}/{name}", "w") as file:
        file.write(text)
sys.path.insert(0, ROOT)
sys.dont_write_bytecode = True


def attempt(statement, expression="None"):
    names = {}
    try:
        exec(statement, names)
        print(eval(expression, names))
    except ImportError as error:
        print(type(error).__name__, error.name, str(error).replace(ROOT, ""))


attempt("from shapes import *", "circle.AREA, SIDES")  # expect: (8, 4)
attempt("import shapes.util as util", "util.__name__, util.__spec__.parent")  # expect: ('shapes.util', 'shapes')
attempt("import loose.part", "loose.part.NAME, loose.__file__")  # expect: (('loose.part', 'loose'), None)
attempt("import replaced", "replaced")  # expect: something else
attempt("import shapes.escape")  # expect: ImportError None attempted relative import beyond top-level package
attempt("import shapes.absent")  # expect: ModuleNotFoundError shapes.absent No module named 'shapes.absent'
attempt("import shapes.util.deeper")
# expect: ModuleNotFoundError shapes.util.deeper No module named 'shapes.util.deeper'; 'shapes.util' is not a package
attempt("from shapes import absent")
# expect: ImportError shapes cannot import name 'absent' from 'shapes' (/shapes/__init__.py)
attempt("from sys import absent")  # expect: ImportError sys cannot import name 'absent' from 'sys' (unknown location)
attempt("import chicken")
# expect: ImportError chicken cannot import name 'FIRST' from partially initialized module 'chicken' (most likely due to a circular import) (/chicken.py)
print("chicken" in sys.modules)  # expect: False
sys.modules["blocked"] = None
attempt("import blocked")  # expect: ModuleNotFoundError blocked import of blocked halted; None in sys.modules
attempt("import importlib", "importlib.import_module('.circle', 'shapes').AREA")  # expect: 8
