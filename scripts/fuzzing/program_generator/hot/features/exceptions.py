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

# Each attempt ends in a handler that takes everything, so that a loop stays hot however often it raises.
HANDLERS = Feature(
    """
due: turn % 3 == 0 ¦ turn & 1 ¦ turn >= 0 ¦ turn % $period == 2 ¦ turn > $moment ¦ turn < $moment ¦ turn == $moment
  $test
error_class: Simple ¦ Simple ¦ Coded ¦ Silent ¦ Raised ¦ Raised ¦ KeyError ¦ ValueError ¦ StopIteration ¦ OSError
exception: $error_class($int) ¦ $error_class($int) ¦ $error_class(turn, $float) ¦ Simple ¦ IndexError ¦ Raised
  stored.with_traceback(None)
failing: fail_if($due, $error_class, $int) ¦ sink(turn & 7, $due) ¦ sink(2, $due) ¦ translate($due) ¦ sparse[turn & 7]
  short[turn % 5] ¦ $int // (turn % 3) ¦ $int % (turn < $moment) ¦ $float / (turn & 3) ¦ int(numerals[turn & 3])
  short.index(turn & 3) ¦ math.sqrt(turn % 4 - 1) ¦ next(iter(short[:turn & 1])) ¦ [1][:turn & 1].pop() ¦ $risky
  (None, 1)[turn & 1].real ¦ max(short, key=lambda n: fail_if($due, $error_class, n))
  [sparse[n] for n in (1, turn & 3)]
fault: if $due:«raise $exception» ¦ if $due:«raise $exception» ¦ v = $failing ¦ trail.append($failing)
  v = $int, $failing ¦ $int_variable = $bounded⏎v = $failing⏎$int_variable += 1
  x = $bounded_float⏎v = x, turn⏎$failing⏎x += 0.5 ¦ assert not ($due), turn ¦ if $due:«raise $exception from $cause»
  k, v = short[:turn % 3 + 1] ¦ for k in range(3):«$int_variable += k⏎if k == turn & 3:«raise $exception»»
cause: None ¦ $exception
filter: Simple ¦ Coded ¦ Expected ¦ Expected ¦ KeyError ¦ LookupError ¦ ZeroDivisionError ¦ ValueError ¦ Exception
  (KeyError, IndexError) ¦ (Simple, ArithmeticError, ValueError) ¦ ()
reaction: pass ¦ $int_variable += 1 ¦ $simple ¦ trail.append(handled()) ¦ trail.append(explain(sys.exception()))
  if turn % 5 == 1:«$leave» ¦ trail.append((a, b, x, v)) ¦ trail.append(attempt(turn))⏎trail.append(handled())
inspection: trail.append(explain(failure)) ¦ v = failure.args ¦ trail.append(failure.__traceback__.tb_lineno)
  $reaction ¦ trail.append(failure is sys.exc_info()[1]) ¦ if turn % $period == 0:«last[:] = [failure]»
  v = str(failure)
escalation: raise ¦ raise ¦ raise $exception ¦ raise $exception from sys.exception() ¦ raise $exception from None
  raise_again() ¦ $fault ¦ try:«$fault»except Exception:«pass»raise
body: $fault ¦ $fault ¦ $fault ¦ $fault⏎$simple ¦ try:«$fault»except $filter:«$escalation»
  try:«$fault»finally:«$fault» ¦ try:«$fault»except $filter as failure:«$inspection⏎$escalation»
  try:«$fault»finally:«trail.append(handled())» ¦ try:«$fault»except $filter:«$reaction»else:«$fault»
  with Shield($due) as v:«$fault» ¦ with Shield(False), Shield($due):«$fault⏎if turn % 5 == 1:«$leave»»
  try:«$fault»except* Simple:«v = handled()»
catch_all: except Exception:«$reaction» ¦ except Exception as failure:«$inspection» ¦ except:«$reaction»
  except $filter as failure:«$inspection»except Exception:«$reaction»
  except $filter:«$reaction»except BaseException as failure:«$inspection»
afterwards: ∅ ¦ ∅ ¦ else:«$simple» ¦ finally:«$simple» ¦ else:«$int_variable += 1»finally:«trail.append(handled())»
  trail.append(handled()) ¦ trail.append([explain(each) for each in last])
int: attempt($int) ¦ parse(turn) ¦ retry(turn) ¦ overrule($due) ¦ shielded($due, $int) ¦ sum(surviving(turn))
simple: try:«$body»$catch_all$afterwards ¦ try:«$body»$catch_all$afterwards ¦ try:«$fault»$catch_all
  try:«$fault»$catch_all$afterwards ¦ with Shield(True):«$body» ¦ try:«$body»except Exception:«try:«$body»$catch_all»
  for j in range(3):«try:«$body»except $filter:«break»except Exception:«continue»finally:«trail.append(j)»$simple»
  for j in $inner:«try:«$fault»except Exception as failure:«if j & 1:«break»$inspection»»trail.append(handled())
  for k in surviving(turn):«trail.append((k, handled()))»
change: Raised = $error_class ¦ Raised = $error_class ¦ Expected = $filter ¦ Expected = $filter ¦ Expected = 5
  Raised = lambda *p: 3 ¦ Simple.__init__ = lambda self, *p: trail.append(p) ¦ del Coded.__init__ ¦ sparse.clear()
  Coded.__bases__ = (Exception,) ¦ Simple.__new__ = lambda kind, *p: KeyError(*p) ¦ short += 4, 5 ¦ last.clear()
  sparse.update(dict.fromkeys(range(8), 1)) ¦ Shield.__exit__ = lambda self, *p: 1 ¦ Shield.__enter__ = lambda self: 2.5
  Simple.__str__ = lambda self: 'simple' ¦ stored = Coded(3) ¦ numerals[1] = '8' ¦ globals().update(KeyError=IndexError)
""",
    setup="""globals().pop('KeyError', None)
class Simple(Exception):«pass»
class Coded(Simple):«def __init__(self, code=0, detail=None):«super().__init__(code)⏎self.code = code»»
class Silent(LookupError):«def __init__(self, *values):«self.count = len(values)»»
class Shield:«def __init__(self, swallows):«self.swallows = swallows»def __enter__(self):«return 1»
def __exit__(self, kind, error, place):«trail.append((handled(), place and place.tb_lineno))⏎return self.swallows»»
def handled():«kind = sys.exc_info()[0]⏎return kind and kind.__name__»
def explain(error):«
return repr(error), places(error), repr(error.__context__), repr(error.__cause__), error.__suppress_context__»
def fail_if(is_due, kind, a):«if is_due:«raise kind(a)»return a»
def sink(depth, is_due):«return sink(depth - 1, is_due) + 1 if depth else fail_if(is_due, Raised, 0)»
def translate(is_due):«try:«return fail_if(is_due, KeyError, 1)»except KeyError as error:«raise Coded(2) from error»»
def raise_again():«raise»
def attempt(a):«try:«return sparse[a % 8]»except KeyError:«return -1»»
def parse(n):«try:«value = int(numerals[n & 3])»except ValueError as error:«return len(error.args)»else:«return value»»
def retry(n):«for tries in range(4):«try:«return short[(n + tries) % 6]»except IndexError:«pass»»return -1»
def overrule(is_due):«try:«try:«return fail_if(is_due, Simple, 1)»finally:«trail.append(handled())»»except Exception:«
return 2»»
def shielded(is_due, a):«with Shield(True):«return fail_if(is_due, Raised, a)»return 0»
def surviving(n):«for m in range(2):«try:«yield 6 // ((n + m) % 3)»except ZeroDivisionError:«yield len(handled())»»»
Raised, Expected, stored, last = Simple, Simple, Simple(1), []
sparse, short, numerals = {1: 2, 2: 3, 5: 8}, [1, 2, 3], ['1', 'x', '-30', '']""",
)
