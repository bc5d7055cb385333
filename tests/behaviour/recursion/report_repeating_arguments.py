# The report names every function of a cycle, and notices arguments that come back.
# fathom-only: the recursion report is Fathom's
# ending: exception RecursionError
# stderr: Cycle: visit (line 10) -> follow (line 14) -> visit, repeated 500 times.
# stderr: the same arguments come back every 3 calls
EDGES = {"a": "b", "b": "c", "c": "a"}


def visit(node):
    return follow(EDGES[node])


def follow(edge):
    return visit(edge)


visit("a")
