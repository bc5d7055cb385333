# What the report of an uncaught error adds to its message.
import io
import sys


class Engine:
    power = 1


class Car:
    def __init__(self):
        self.engine = Engine()
        self._speed = 0

    def drive(self):
        return engine  # noqa: F821

    def brake(self):
        return self.speed


for source in (
    "prnt(1)", "math.pi", "Car().drive()", "Car().brake()", "Car().speed", "Car().power", "[].push(1)",
    "from io import StrngIO", "whille True: pass", "def f():\n    retrun 1",
):
    sys.stderr = io.StringIO()
    try:
        exec(source)
    except Exception as error:
        sys.excepthook(type(error), error, None)
    print(sys.stderr.getvalue().splitlines()[-1].rpartition(". ")[2])


# expect: Did you mean: 'print'?
# expect: Did you forget to import 'math'?
# expect: Did you mean: 'self.engine'?
# expect: Did you mean '._speed' instead of '.speed'?
# expect: AttributeError: 'Car' object has no attribute 'speed'
# expect: Did you mean '.engine.power' instead of '.power'?
# expect: Did you mean '.append'?
# expect: Did you mean: 'StringIO'?
# expect: Did you mean 'while'?
# expect: Did you mean 'return'?
