# A function made from the code of a generator expression may be given anything in place of an iterator.
# fathom-only: CPython crashes
import types

function = types.FunctionType((x for x in ()).gi_code, {})
for argument in (5, 2.5, None, object()):
    try:
        list(function(argument))
    except TypeError:
        print("refused")
# expect: refused
# expect: refused
# expect: refused
# expect: refused
