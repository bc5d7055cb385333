# open() stacks the streams that its mode asks for, and refuses what makes no sense.
with open("file", "x") as file:
    file.write("one\n")
with open("file", "a+") as file:
    print(file.tell(), file.write("two\n"), file.seek(0), file.readlines())  # expect: 4 4 0 ['one\n', 'two\n']
with open("file", "r+b") as file:
    print(file, file.read(2), file.write(b"E"), file.read(2))  # expect: <_io.BufferedRandom name='file'> b'on' 1 b'\nt'
    print(file.truncate(), file.seek(0), file.peek(), file.mode)  # expect: 5 0 b'onE\nt' rb+
with open("file", "rb", buffering=0) as file:
    print(file)  # expect: <_io.FileIO name='file' mode='rb' closefd=True>

attempts = [
    lambda: open("file", "x"),  # expect: FileExistsError: [Errno 17] File exists: 'file'
    lambda: open("missing"),  # expect: FileNotFoundError: [Errno 2] No such file or directory: 'missing'
    lambda: open("."),  # expect: IsADirectoryError: [Errno 21] Is a directory: '.'
    lambda: open("file/below"),  # expect: NotADirectoryError: [Errno 20] Not a directory: 'file/below'
    lambda: open("file", "rw"),  # expect: ValueError: must have exactly one of create/read/write/append mode
    lambda: open("file", "rr"),  # expect: ValueError: invalid mode: 'rr'
    lambda: open("file", "rb", newline=""),  # expect: ValueError: binary mode doesn't take a newline argument
    lambda: open("file", buffering=0),  # expect: ValueError: can't have unbuffered text I/O
    lambda: open("file", encoding="nonsense"),  # expect: LookupError: unknown encoding: nonsense
    lambda: open("a\0b"),  # expect: ValueError: embedded null byte
    lambda: open(None),  # expect: TypeError: expected str, bytes or os.PathLike object, not NoneType
    lambda: open(99),  # expect: OSError: [Errno 9] Bad file descriptor
    lambda: open("file").write(""),  # expect: UnsupportedOperation: not writable
    lambda: file.read(),  # expect: ValueError: I/O operation on closed file
]
for attempt in attempts:
    try:
        attempt()
    except Exception as error:
        print(f"{type(error).__name__}: {error}")
