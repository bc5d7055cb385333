# A handler that starts a long recursion again loops for ever on CPython 3.10 and later. Here it gets a verdict.
# options: --step-limit 20000 --recursion-limit 60
# ending: step_limit
def dive(depth):
    if depth == 0:
        return
    try:
        dive(depth - 1)
    except RecursionError:
        dive(55)


dive(1_000_000)
