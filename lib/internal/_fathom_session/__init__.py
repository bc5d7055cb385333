"""The part of a session that is written in Python.

src/sessions/helpers.cpp runs each module apart from `import` when it first needs it, so they do not import each other.
"""
