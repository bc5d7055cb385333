"""The native half of `socket`. There is no network: socketpair() works, in memory, and any other socket is refused."""

import errno as _errno
import sys as _sys

from _fathom_channels import Endpoint as _Endpoint
from _fathom_channels import connect_pair as _connect_pair
from _fathom_channels import endpoints as _endpoints
from _fathom_channels import wait_until as _wait_until
from _fathom_refusal import refusing as _refusing

AF_UNSPEC, AF_UNIX, AF_INET, AF_INET6 = 0, 1, 2, 10
SOCK_STREAM, SOCK_DGRAM, SOCK_RAW = 1, 2, 3
IPPROTO_IP, IPPROTO_TCP, IPPROTO_UDP, IPPROTO_IPV6 = 0, 6, 17, 41
SOL_SOCKET, SO_REUSEADDR, SO_ERROR, SO_KEEPALIVE, TCP_NODELAY = 1, 2, 4, 9, 1
AI_PASSIVE, AI_CANONNAME, AI_NUMERICHOST = 1, 2, 4
SHUT_RD, SHUT_WR, SHUT_RDWR = 0, 1, 2
SOMAXCONN = 4096
has_ipv6 = False

error = OSError
timeout = TimeoutError


class herror(OSError):  # noqa: N801, N818
    __module__ = "socket"


class gaierror(OSError):  # noqa: N801, N818
    __module__ = "socket"


_no_network = _refusing("use the network")
getaddrinfo = getnameinfo = gethostbyname = gethostbyname_ex = gethostbyaddr = _no_network
getservbyname = getservbyport = getprotobyname = dup = _no_network
_default_timeout: float | None = None


def _checked_timeout(seconds: float | None) -> float | None:
    if seconds is not None and seconds < 0:
        raise ValueError("Timeout value out of range")
    return None if seconds is None else float(seconds)


def getdefaulttimeout() -> float | None:
    return _default_timeout


def setdefaulttimeout(seconds: float | None, /) -> None:
    global _default_timeout  # noqa: PLW0603
    _default_timeout = _checked_timeout(seconds)


def gethostname() -> str:
    return "localhost"


def htons(number: int, /) -> int:
    return int.from_bytes(number.to_bytes(2, "big"), _sys.byteorder)


def htonl(number: int, /) -> int:
    return int.from_bytes(number.to_bytes(4, "big"), _sys.byteorder)


ntohs, ntohl = htons, htonl


def inet_pton(family: int, text: str, /) -> bytes:
    import ipaddress

    try:
        return (ipaddress.IPv6Address(text) if family == AF_INET6 else ipaddress.IPv4Address(text)).packed
    except ValueError:
        raise OSError("illegal IP address string passed to inet_pton") from None


def inet_ntop(family: int, packed: bytes, /) -> str:
    import ipaddress

    if len(packed) != (16 if family == AF_INET6 else 4):
        raise ValueError("invalid length of packed IP address string")
    return str(ipaddress.ip_address(bytes(packed)))


def inet_aton(text: str, /) -> bytes:
    """Read an address of up to four numbers, of which the last fills the bytes that are left."""
    try:
        *leading, last = (
            int(part, 16 if part[1:2] in ("x", "X") else 8 if part.startswith("0") else 10) if part.isalnum() else -1
            for part in text.split(" ", 1)[0].split(".", 3)
        )
        return bytes(leading) + last.to_bytes(4 - len(leading), "big")
    except (ValueError, OverflowError):
        raise OSError("illegal IP address string passed to inet_aton") from None


def inet_ntoa(packed: bytes, /) -> str:
    if len(packed) != 4:
        raise OSError("packed IP wrong length")
    return ".".join(map(str, bytes(packed)))


class socket:  # noqa: N801
    __slots__ = ("_descriptor", "_timeout")
    family, type, proto = AF_UNIX, SOCK_STREAM, 0
    bind = connect = connect_ex = listen = _accept = sendto = recvfrom = _no_network

    def __init__(self, family: int = -1, type: int = -1, proto: int = -1, fileno: int | None = None) -> None:  # noqa: A002
        self._descriptor = -1
        self._timeout = _default_timeout
        if fileno is None or fileno not in _endpoints:
            _no_network()
        self._descriptor = fileno

    def _endpoint(self) -> _Endpoint:
        if self._descriptor not in _endpoints:
            raise OSError(_errno.EBADF, "Bad file descriptor")
        return _endpoints[self._descriptor]

    def fileno(self) -> int:
        return self._descriptor

    def detach(self) -> int:
        descriptor, self._descriptor = self._descriptor, -1
        return descriptor

    def close(self) -> None:
        if endpoint := _endpoints.get(socket.detach(self)):
            endpoint.close()

    def shutdown(self, how: int, /) -> None:
        if how != SHUT_RD:
            self._endpoint().stop_sending()

    def getsockname(self) -> str:
        self._endpoint()
        return ""

    getpeername = getsockname

    def gettimeout(self) -> float | None:
        return self._timeout

    def settimeout(self, seconds: float | None, /) -> None:
        self._timeout = _checked_timeout(seconds)

    def getblocking(self) -> bool:
        return self._timeout != 0

    def setblocking(self, flag: bool, /) -> None:
        self._timeout = None if flag else 0.0

    def send(self, data: bytes, flags: int = 0, /) -> int:
        endpoint = self._endpoint()
        if not endpoint.is_sending or endpoint.peer.descriptor not in _endpoints:
            raise BrokenPipeError(_errno.EPIPE, "Broken pipe")
        data = bytes(memoryview(data))
        endpoint.send(data)
        return len(data)

    def sendall(self, data: bytes, flags: int = 0, /) -> None:
        self.send(data)

    def recv(self, size: int, flags: int = 0, /) -> bytes:
        if size < 0:
            raise ValueError("negative buffersize in recv")
        endpoint = self._endpoint()
        if self._timeout != 0:
            _wait_until(endpoint.is_readable, self._timeout)
        if not endpoint.is_readable():
            if self._timeout == 0:
                raise BlockingIOError(_errno.EAGAIN, "Resource temporarily unavailable")
            raise TimeoutError("timed out")
        data = bytes(endpoint.received[:size])
        del endpoint.received[: len(data)]
        return data

    def recv_into(self, buffer: bytearray, nbytes: int = 0, flags: int = 0) -> int:
        view = memoryview(buffer).cast("B")
        data = self.recv(nbytes or len(view))
        view[: len(data)] = data
        return len(data)


SocketType = socket


def socketpair(family: int = AF_UNIX, kind: int = SOCK_STREAM, proto: int = 0, /) -> tuple[socket, socket]:
    if (family, kind) != (AF_UNIX, SOCK_STREAM):
        _no_network()
    first, second = _connect_pair()
    return socket(fileno=first), socket(fileno=second)
