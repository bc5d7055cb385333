# A sentinel is one of a kind, even when it is copied or pickled.
import copy
import pickle

MISSING = sentinel("MISSING")
print(MISSING, MISSING.__module__, sentinel("A", repr="<a>"), MISSING == sentinel("MISSING"))
print(copy.deepcopy([MISSING])[0] is MISSING, pickle.loads(pickle.dumps(MISSING)) is MISSING)
print(int | MISSING)

# expect: MISSING __main__ <a> False
# expect: True True
# expect: int | MISSING
