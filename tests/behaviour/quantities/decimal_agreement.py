# On seeded random operands and contexts, `decimal` gives the results and flags of the library's `_pydecimal`.
import _pydecimal
import decimal
import random

BINARY = "add subtract multiply divide divide_int remainder divmod quantize compare max min scaleb copy_sign".split()
UNARY = "plus minus abs normalize sqrt to_integral_value to_integral_exact create_decimal".split()
ROUNDINGS = sorted(name for name in dir(decimal) if name.startswith("ROUND_"))
FORMATS = ["", ".2f", "+,.0f", "012,.3f", "x^20.4e", "=+15.3g", ".1%", "f", "E"]
rng = random.Random(1)


def numeral():
    digits = "".join(rng.choices(rng.choice(["0123456789", "09", "05", "9", "0"]), k=rng.choice([0, 1, 4, 18, 27, 37, 38, 80])))
    exponent = rng.choice([0, 0, -2, rng.randint(-9, 9), rng.randint(-120, 120)])
    return f"{rng.choice('+-')}{rng.randrange(10)}{digits}E{exponent}"


def outcome(module, settings, name, operands, layout):
    with module.localcontext(module.Context(**settings, traps=[], flags=[])) as context:
        numbers = [module.Decimal(text) for text in operands]
        result = getattr(context, name)(*numbers)
        flags = sorted(signal.__name__ for signal, is_set in context.flags.items() if is_set)
        first = numbers[0]
        return str(result), flags, format(first, layout), hash(first), float(first), int(first), first < numbers[-1]


agreed = 0
for _ in range(300):
    limit = rng.choice([99, 999999, 999999])
    settings = dict(prec=rng.choice([1, 5, 19, 28, 37, 38, 60]), rounding=rng.choice(ROUNDINGS), Emin=-limit, Emax=limit, clamp=rng.randrange(2))
    name = rng.choice(BINARY + UNARY)
    case = settings, name, [numeral() for _ in range(2 if name in BINARY else 1)], rng.choice(FORMATS)
    assert outcome(decimal, *case) == outcome(_pydecimal, *case), case
    agreed += 1
print(agreed)  # expect: 300
