"""Gives an interpreter the environment and the package folders of the session that it is replaying."""

import sys


def replace_environment(variables: list[str]) -> None:
    import os

    os.environ.clear()
    os.environ.update(variable.partition("=")[::2] for variable in variables)


def replace_folders(earlier: list[str], folders: list[str]) -> None:
    path = [each for each in sys.path if each not in earlier]
    place = path.index("<fathom>") if "<fathom>" in path else len(path)
    sys.path[:] = [*path[:place], *folders, *path[place:]]
