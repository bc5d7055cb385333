"""What Fathom changes in modules of CPython's library, whose files it takes as they are.

If this package has a module of the same name as one that is embedded, with underscores for dots, the build ends that
one with a call of `amend(globals())`.
"""


def check() -> None:
    """Make every amendment. The build runs this, and so fails if one does not find its module, or what it changes."""
    files = __import__("_imp").list_embedded_files()
    names = [file.partition("/")[2].removesuffix(".py").removesuffix("/__init__").replace("/", ".") for file in files]
    targets = {f"{__name__}.{name.replace('.', '_')}": name for name in names}
    for name in names:
        if name.startswith(f"{__name__}."):
            __import__(targets[name])
