"""The native half of `socket`. There is no network: socketpair() works, in memory, and any other socket is refused."""

import errno as _errno
import posix as _posix
import select as _select
import sys as _sys

from _fathom_channels import connect_pair as _connect_pair
from _fathom_channels import stop_sending as _stop_sending
from _fathom_refusal import refusing as _refusing

AF_UNSPEC, AF_UNIX, AF_INET, AF_INET6 = 0, 1, 2, 10
SOCK_STREAM, SOCK_DGRAM, SOCK_RAW = 1, 2, 3
IPPROTO_IP, IPPROTO_TCP, IPPROTO_UDP, IPPROTO_IPV6 = 0, 6, 17, 41
SOL_SOCKET, SO_REUSEADDR, SO_ERROR, SO_KEEPALIVE, TCP_NODELAY = 1, 2, 4, 9, 1
AI_PASSIVE, AI_CANONNAME, AI_NUMERICHOST = 1, 2, 4
SHUT_RD, SHUT_WR, SHUT_RDWR = 0, 1, 2
SO_TYPE, SO_BROADCAST, SO_SNDBUF, SO_RCVBUF, SO_LINGER, SO_REUSEPORT, SO_RCVTIMEO, SO_SNDTIMEO = (
    3,
    6,
    7,
    8,
    13,
    15,
    20,
    21,
)
SOL_IP, SOL_TCP, SOL_UDP, IPPROTO_ICMP, IPV6_V6ONLY = 0, 6, 17, 1, 26
TCP_KEEPIDLE, TCP_KEEPINTVL, TCP_KEEPCNT = 4, 5, 6
IP_TTL, IP_MULTICAST_TTL, IP_ADD_MEMBERSHIP, INADDR_ANY = 2, 33, 35, 0
AI_ADDRCONFIG, NI_NUMERICHOST, NI_NUMERICSERV = 32, 1, 2
EAI_NONAME, EAI_AGAIN, EAI_FAIL = -2, -3, -4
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
getservbyname = getservbyport = getprotobyname = _no_network
if_nameindex = if_nametoindex = if_indextoname = sethostname = _no_network
dup, close = _posix.dup, _posix.close
_default_timeout: float | None = None
_KIND_OF_FILE, _SOCKET_FILE = 0o170000, 0o140000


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
    bind = connect = connect_ex = listen = _accept = sendto = recvfrom = recvfrom_into = _no_network
    getsockopt = setsockopt = _no_network

    def __init__(self, family: int = -1, type: int = -1, proto: int = -1, fileno: int | None = None) -> None:  # noqa: A002
        self._descriptor = -1
        self._timeout: float | None = None
        if fileno is None:
            _no_network()
        if _posix.fstat(fileno).st_mode & _KIND_OF_FILE != _SOCKET_FILE:
            raise OSError(_errno.ENOTSOCK, "Socket operation on non-socket")
        self._descriptor = fileno
        if _default_timeout is not None:
            socket.settimeout(self, _default_timeout)

    def __del__(self) -> None:
        try:
            socket.close(self)
        except (AttributeError, OSError):
            pass

    def _wait(self, is_sending: bool) -> None:
        """A socket that has a timeout does not block, so it waits here instead."""
        if self._timeout and self._descriptor >= 0:
            own, none = (self._descriptor,), ()
            if not any(_select.select(none if is_sending else own, own if is_sending else none, none, self._timeout)):
                raise TimeoutError("timed out")

    def fileno(self) -> int:
        return self._descriptor

    def detach(self) -> int:
        descriptor, self._descriptor = self._descriptor, -1
        return descriptor

    def close(self) -> None:
        if self._descriptor >= 0:
            _posix.close(socket.detach(self))

    def shutdown(self, how: int, /) -> None:
        if how != SHUT_RD:
            _stop_sending(self._descriptor)

    def getsockname(self) -> str:
        _posix.fstat(self._descriptor)
        return ""

    getpeername = getsockname

    def gettimeout(self) -> float | None:
        return self._timeout

    def settimeout(self, seconds: float | None, /) -> None:
        self._timeout = _checked_timeout(seconds)
        _posix.set_blocking(self._descriptor, seconds is None)

    timeout = property(gettimeout)

    def getblocking(self) -> bool:
        return self._timeout != 0

    def setblocking(self, flag: bool, /) -> None:
        socket.settimeout(self, None if flag else 0.0)

    def send(self, data: bytes, flags: int = 0, /) -> int:
        self._wait(is_sending=True)
        return _posix.write(self._descriptor, data)

    def sendall(self, data: bytes, flags: int = 0, /) -> None:
        socket.send(self, data)

    def recv(self, size: int, flags: int = 0, /) -> bytes:
        if size < 0:
            raise ValueError("negative buffersize in recv")
        self._wait(is_sending=False)
        return _posix.read(self._descriptor, size)

    def recv_into(self, buffer: bytearray, nbytes: int = 0, flags: int = 0) -> int:
        view = memoryview(buffer).cast("B")
        data = socket.recv(self, nbytes or len(view))
        view[: len(data)] = data
        return len(data)


SocketType = socket


def socketpair(family: int = AF_UNIX, kind: int = SOCK_STREAM, proto: int = 0, /) -> tuple[socket, socket]:
    if (family, kind) != (AF_UNIX, SOCK_STREAM):
        _no_network()
    first, second = _connect_pair()
    return socket(fileno=first), socket(fileno=second)
