"""Raising and handling."""

from program_generator.hot.features.feature import Feature

EXCEPTIONS = Feature(
    """
int: safely($int, turn % 17) ¦ safely($int, $int & 3) ¦ outer($int) ¦ finishing($int) ¦ checked($int, turn != $moment)
simple: try:«$simple⏎checked($int, turn % $period)⏎$simple»except Failure as failure:«trail.append(places(failure))»
  try:«$simple»finally:«$int_variable += 1» ¦ assert turn != $moment, $int
  try:«if $test:«raise Failure($int)»»except Failure as failure:«v = failure.args»else:«$simple»
  try:«try:«v = $risky»finally:«$simple»»except ($caught) as failure:«trail.append((str(failure), places(failure)))»
  try:«checked(1, turn & 7)»except Failure:«v = safely($int, turn & 8), repr(sys.exception())»
risky: checked($int, turn % $period)
change: Failure = KeyError ¦ Failure.__init__ = lambda self, *values: trail.append(values)
""",
    setup="""class Failure(ValueError):«pass»
def checked(a, is_fine):«if not is_fine:«raise Failure(a)»return a»
def safely(a, b):«try:«return a // b»except ZeroDivisionError:«return -1»»
def outer(a):«try:«return checked(a, a % 23) + 1»except Failure as failure:«return failure.__traceback__.tb_lineno»»
def finishing(a):«try:«return a % $modulus»finally:«trail.append(a)»»""",
)
