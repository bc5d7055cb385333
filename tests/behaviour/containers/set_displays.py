# The order of a set of constants depends on how CPython builds it, which depends on its length and its place.
import random
import zlib

FORMS = ["r = list({%s})", "r = [x for x in {%s}]", "r = [x for _ in 'a' for x in {%s}]", "r = list(x for x in {%s})",
         "r = []\nfor x in {%s}: r.append(x)", "r = list({%s, *[5, 77], 8})", "r = list({*[9], %s})"]
generator = random.Random(2)
for form in FORMS:
    orders = []
    for size in range(1, 45):
        names = {}
        exec(form % ", ".join(str(generator.randrange(-50, 300)) for _ in range(size)), names)
        orders.append(names["r"])
    print(zlib.crc32(repr(orders).encode()))
# expect: 1501468440
# expect: 1400773718
# expect: 3573477124
# expect: 3733467002
# expect: 654351832
# expect: 2293460271
# expect: 3913696084
