# os, pathlib, glob and shutil work alike in a folder of the machine and in a temporary one.
import glob
import os
import shutil
import tempfile
from pathlib import Path


def fails(action, *arguments):
    try:
        action(*arguments)
    except OSError as error:
        return error.strerror


def exercise(root):
    (root / "a/b").mkdir(parents=True)
    (root / "a/b/deep.txt").write_text("deep")
    (root / "a-file").write_text("flat")
    os.utime(root / "a-file", (1, 2.5))
    shutil.copy2(root / "a-file", root / "a/copy")
    shutil.copytree(root / "a", root / "c")
    os.rename(root / "a", root / "c/moved")
    facts = [
        sorted(glob.glob("**/*.txt", root_dir=root, recursive=True)),
        sorted((entry.name, entry.is_dir()) for entry in os.scandir(root)),
        (root / "c/moved/../copy").stat().st_mtime,
        fails(os.rmdir, root / "c"),
        fails(os.remove, root / "c"),
        fails(os.mkdir, root / "c"),
        fails(os.rename, root / "c", root / "c/b/inner"),
        fails(os.listdir, root / "a-file"),
        fails(os.stat, root / "missing/../a-file"),
    ]
    shutil.rmtree(root / "c")
    return [*facts, os.listdir(root)]


with tempfile.TemporaryDirectory() as folder:
    results = exercise(Path(folder))
assert results == exercise(Path.cwd())
print(os.path.exists(folder), *results, sep="\n")
# expect: False
# expect: ['c/b/deep.txt', 'c/moved/b/deep.txt']
# expect: [('a-file', False), ('c', True)]
# expect: 2.5
# expect: Directory not empty
# expect: Is a directory
# expect: File exists
# expect: Invalid argument
# expect: Not a directory
# expect: No such file or directory
# expect: ['a-file']
