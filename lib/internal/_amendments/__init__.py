"""What Fathom changes in modules of CPython's library, whose files it takes as they are.

If this package has a module of the same name as one that is embedded, with underscores for dots, the build ends that
one with a call of `amend(globals())`.
"""
