# The report shows an argument that has run past zero.
# fathom-only: the recursion report is Fathom's
# ending: exception RecursionError
# stderr: Cycle: factorial (line 8) -> factorial, repeated 999 times.
# stderr: Arguments: changing: factorial(n=5), ..., factorial(n=-992), factorial(n=-993).
# stderr: n has gone past 0 and keeps going, so a base case is missing
def factorial(n):
    return n * factorial(n - 1)


factorial(5)
