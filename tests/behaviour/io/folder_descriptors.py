"""Paths may start from an open folder, and the mask withholds permissions."""

import posix

posix.umask(0o077)
posix.mkdir("top")
top = posix.open("top", posix.O_RDONLY)
posix.mkdir("inner", dir_fd=top)
posix.close(posix.open("inner/file", posix.O_CREAT | posix.O_WRONLY, 0o666, dir_fd=top))
posix.rename("inner/file", "moved", src_dir_fd=top, dst_dir_fd=top)
print(sorted(posix.listdir(posix.dup(top))))  # expect: ['inner', 'moved']
print(sorted((entry.path, entry.is_dir()) for entry in posix.scandir(top)))  # expect: [('inner', True), ('moved', False)]
print(oct(posix.stat("moved", dir_fd=top).st_mode), oct(posix.umask(0o022)))  # expect: 0o100600 0o77
try:
    posix.unlink("absent", dir_fd=top)
except OSError as error:
    print(error)  # expect: [Errno 2] No such file or directory: 'absent'
try:
    posix.stat("name", dir_fd=posix.open("top/moved", posix.O_RDONLY))
except OSError as error:
    print(error)  # expect: [Errno 20] Not a directory: 'name'
