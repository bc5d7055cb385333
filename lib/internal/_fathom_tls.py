"""The constants and classes of `ssl`. A context keeps its settings, and refuses whatever would take cryptography."""

import socket
from enum import Enum, IntEnum, IntFlag

from _fathom_refusal import refusing

_no_network = refusing("use the network")
_no_cryptography = refusing("use OpenSSL", is_on_cpython=True)


class _SSLMethod(IntEnum):
    PROTOCOL_TLS = PROTOCOL_SSLv23 = 2
    PROTOCOL_TLSv1 = 3
    PROTOCOL_TLSv1_1 = 4
    PROTOCOL_TLSv1_2 = 5
    PROTOCOL_TLS_CLIENT = 16
    PROTOCOL_TLS_SERVER = 17


class VerifyMode(IntEnum):
    CERT_NONE = 0
    CERT_OPTIONAL = 1
    CERT_REQUIRED = 2


class VerifyFlags(IntFlag):
    VERIFY_DEFAULT = 0
    VERIFY_CRL_CHECK_LEAF = 4
    VERIFY_CRL_CHECK_CHAIN = 12
    VERIFY_X509_STRICT = 32
    VERIFY_X509_TRUSTED_FIRST = 1 << 15
    VERIFY_X509_PARTIAL_CHAIN = 1 << 19


class Options(IntFlag):
    OP_NO_SSLv2 = 0
    OP_LEGACY_SERVER_CONNECT = 4
    OP_NO_TICKET = 1 << 14
    OP_NO_COMPRESSION = 1 << 17
    OP_CIPHER_SERVER_PREFERENCE = 1 << 22
    OP_NO_SSLv3 = 1 << 25
    OP_NO_TLSv1 = 1 << 26
    OP_NO_TLSv1_2 = 1 << 27
    OP_NO_TLSv1_1 = 1 << 28
    OP_NO_TLSv1_3 = 1 << 29
    OP_NO_RENEGOTIATION = 1 << 30
    OP_ALL = 0x80000050


class SSLErrorNumber(IntEnum):
    SSL_ERROR_SSL = 1
    SSL_ERROR_WANT_READ = 2
    SSL_ERROR_WANT_WRITE = 3
    SSL_ERROR_SYSCALL = 5
    SSL_ERROR_ZERO_RETURN = 6
    SSL_ERROR_EOF = 8


class TLSVersion(IntEnum):
    MINIMUM_SUPPORTED = -2
    MAXIMUM_SUPPORTED = -1
    SSLv3 = 0x300
    TLSv1 = 0x301
    TLSv1_1 = 0x302
    TLSv1_2 = 0x303
    TLSv1_3 = 0x304


class Purpose(Enum):
    SERVER_AUTH = "1.3.6.1.5.5.7.3.1"
    CLIENT_AUTH = "1.3.6.1.5.5.7.3.2"


class SSLSocket(socket.socket):
    __init__ = do_handshake = getpeercert = unwrap = _no_network


class SSLObject:
    __init__ = _no_cryptography


class SSLSession:
    __init__ = _no_cryptography


class MemoryBIO:
    __init__ = _no_cryptography


class SSLContext:
    sslsocket_class, sslobject_class = SSLSocket, SSLObject
    wrap_socket = _no_network
    wrap_bio = load_cert_chain = load_dh_params = get_ciphers = get_ca_certs = cert_store_stats = _no_cryptography

    def __init__(self, protocol: int = _SSLMethod.PROTOCOL_TLS) -> None:
        self.protocol = _SSLMethod(protocol)
        self.check_hostname = protocol == _SSLMethod.PROTOCOL_TLS_CLIENT
        self.verify_mode = VerifyMode.CERT_REQUIRED if self.check_hostname else VerifyMode.CERT_NONE
        self.verify_flags = VerifyFlags.VERIFY_X509_TRUSTED_FIRST
        self.options = Options.OP_ALL | Options.OP_NO_SSLv3 | Options.OP_NO_COMPRESSION
        self.minimum_version, self.maximum_version = TLSVersion.TLSv1_2, TLSVersion.MAXIMUM_SUPPORTED
        self.post_handshake_auth = False
        self.hostname_checks_common_name = True
        self.keylog_filename = None

    def _prepare(self, *arguments: object, **keywords: object) -> None:
        """Accept what would matter only to a connection, since none is ever made."""

    load_default_certs = load_verify_locations = set_default_verify_paths = _prepare
    set_alpn_protocols = set_ciphers = set_ecdh_curve = _prepare


def create_default_context(purpose: Purpose = Purpose.SERVER_AUTH, **locations: object) -> SSLContext:
    is_client = purpose == Purpose.SERVER_AUTH
    return SSLContext(_SSLMethod.PROTOCOL_TLS_CLIENT if is_client else _SSLMethod.PROTOCOL_TLS_SERVER)


def _create_unverified_context(protocol: int | None = None, **settings: object) -> SSLContext:
    context = SSLContext(protocol or _SSLMethod.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, VerifyMode.CERT_NONE
    return context


def public_names() -> dict[str, object]:
    constants = _SSLMethod, VerifyMode, VerifyFlags, Options, SSLErrorNumber
    names: dict[str, object] = {}
    for each in (*constants, TLSVersion, Purpose, SSLSocket, SSLObject, SSLSession, MemoryBIO, SSLContext):
        each.__module__ = "ssl"
        names[each.__name__] = each
    for kind in constants:
        names |= kind.__members__
    needing_library = "RAND_add RAND_bytes RAND_status DER_cert_to_PEM_cert PEM_cert_to_DER_cert cert_time_to_seconds"
    return {
        **names,
        **dict.fromkeys([*needing_library.split(), "get_default_verify_paths"], _no_cryptography),
        **dict.fromkeys(("HAS_ALPN", "HAS_NEVER_CHECK_COMMON_NAME", "HAS_SNI", "HAS_TLSv1_2", "HAS_TLSv1_3"), False),
        **dict.fromkeys(("create_default_context", "_create_default_https_context"), create_default_context),
        **dict.fromkeys(("_create_unverified_context", "_create_stdlib_context"), _create_unverified_context),
        "get_server_certificate": _no_network,
        "socket": socket.socket,
    }
