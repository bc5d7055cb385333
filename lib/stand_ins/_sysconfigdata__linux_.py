"""What `sysconfig` reports about the build. Fathom cannot build extensions, so there is no compiler to describe."""

build_time_vars: dict[str, str | int] = {
    "ABIFLAGS": "",
    "CFLAGS": "",
    "CONFIG_ARGS": "",
    "EXE": "",
    "EXT_SUFFIX": ".fathom-315.so",
    "LDVERSION": "3.15",
    "MACHDEP": "linux",
    "MULTIARCH": "",
    "Py_DEBUG": 0,
    "Py_ENABLE_SHARED": 0,
    "Py_GIL_DISABLED": 0,
    "SIZEOF_LONG": 8,
    "SIZEOF_SIZE_T": 8,
    "SIZEOF_VOID_P": 8,
    "SIZEOF_WCHAR_T": 4,
    "SOABI": "fathom-315",
    "TZPATH": "",
    "VERSION": "3.15",
    "WITH_DOC_STRINGS": 1,
    "WITH_PYMALLOC": 0,
}
