# Depth that comes from data is told apart from depth that comes from calls.
# fathom-only: the recursion report is Fathom's
# ending: exception RecursionError
# stderr: the data contains itself, or is nested too deeply
first, second = [], []
first.append(first)
second.append(second)
print(first == second)
