"""The names of `ssl`, for code that mentions them. There is no network, so nothing can be wrapped.

`asyncio` and `http.client` import this, and need only its errors. The rest waits in `_fathom_tls` for its first use.
"""


class SSLError(OSError):
    def __str__(self) -> str:
        return self.strerror or str(self.args)


class SSLZeroReturnError(SSLError):
    pass


class SSLWantReadError(SSLError):
    pass


class SSLWantWriteError(SSLError):
    pass


class SSLSyscallError(SSLError):
    pass


class SSLEOFError(SSLError):
    pass


class SSLCertVerificationError(SSLError, ValueError):
    pass


CertificateError = SSLCertVerificationError


def __getattr__(name: str) -> object:
    if name == "__all__" or not name.startswith("__"):
        import _fathom_tls

        for each, value in _fathom_tls.public_names().items():
            globals().setdefault(each, value)
        if name == "__all__":
            return [each for each in globals() if not each.startswith("_")]
        if name in globals():
            return globals()[name]
    raise AttributeError(f"module 'ssl' has no attribute {name!r}")
