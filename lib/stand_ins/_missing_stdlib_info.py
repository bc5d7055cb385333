"""What `traceback` says of a standard module that is missing. CPython's build writes this file."""

_WINDOWS_MODULES = "_overlapped", "_testconsole", "_winapi", "_wmi", "msvcrt", "nt", "winreg", "winsound"
_MISSING_STDLIB_MODULE_MESSAGES = {
    "_scproxy": "Unsupported platform for standard library module '_scproxy'",
    **{name: f"Unsupported platform for Windows-only standard library module {name!r}" for name in _WINDOWS_MODULES},
}
