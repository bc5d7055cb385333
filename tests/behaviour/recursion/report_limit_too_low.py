# The report shows a recursion that would have ended.
# fathom-only: the recursion report is Fathom's
# options: --recursion-limit 50
# ending: exception RecursionError
# stderr: total(items=<list of 80>), ..., total(items=<list of 33>), total(items=<list of 32>).
# stderr: about 32 calls away, so the recursion limit of 50 is just too low
def total(items):
    return items[0] + total(items[1:]) if items else 0


total(list(range(80)))
