"""The incremental and stream forms of the CJK codecs, which src/modules/cjk converts a piece at a time."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any, Self

_Codec = type(__import__("_codecs_cn").getcodec("gbk"))
_STATE_SIZE = 8
_MOST_PENDING = 8  # in bytes


class _Converter:
    codec: "Any"
    _errors: str

    def __new__(cls, errors: str = "strict") -> "Self":
        if not isinstance(cls.codec, _Codec):
            raise TypeError("codec is unexpected type")
        self = object.__new__(cls)
        self.errors = errors
        return self

    def __init__(self, *arguments: object, **keywords: object) -> None:
        """Keeps the classes of `codecs` from setting anything."""

    @property
    def errors(self) -> str:
        return self._errors

    @errors.setter
    def errors(self, name: str) -> None:
        if not isinstance(name, str):
            raise TypeError("errors must be a string")
        self._errors = name

    @errors.deleter
    def errors(self) -> None:
        raise AttributeError("cannot delete attribute")


class _Encoder(_Converter):
    _pending = ""
    _state = b""  # empty while it is the first

    def _encode(self, given: object, final: bool) -> bytes:
        text = self._pending + (given if isinstance(given, str) else str(given))
        state = self._state or self.codec._first_encoder_state
        piece: tuple[bytes, str, bytes] = self.codec._encode_piece(text, self._errors, state, final)
        output, self._pending, self._state = piece
        return output


class _Decoder(_Converter):
    _pending = b""
    _state = b""  # empty while it is the first

    def _decode(self, given: bytes, final: bool) -> str:
        data = self._pending + (given if type(given) is bytes else b"".join([memoryview(given)]))
        state = self._state or self.codec._first_decoder_state
        piece: tuple[str, bytes, bytes] = self.codec._decode_piece(data, self._errors, state, final)
        output, pending, self._state = piece
        if len(pending) > _MOST_PENDING:
            raise UnicodeDecodeError(self.codec._name, data, 0, len(data), "pending buffer overflow")
        self._pending = pending
        return output

    def reset(self) -> None:
        self._pending = b""
        self._state = self._state and self.codec._reset_decoder(self._state)


class MultibyteIncrementalEncoder(_Encoder):
    def encode(self, input: str, final: bool = False) -> bytes:
        return self._encode(input, final)

    def reset(self) -> None:
        self._pending = ""
        self._encode("", True)

    def getstate(self) -> int:
        pending = self._pending.encode()
        return int.from_bytes(
            bytes([len(pending)]) + pending + (self._state or self.codec._first_encoder_state), "little"
        )

    def setstate(self, state: int, /) -> None:
        if not isinstance(state, int):
            raise TypeError(f"setstate() argument must be int, not {type(state).__name__}")
        packed = state.to_bytes(1 + _MOST_PENDING + _STATE_SIZE, "little")
        if packed[0] > _MOST_PENDING:
            raise UnicodeEncodeError(self.codec._name, "", 0, len(packed), "pending buffer too large")
        end = 1 + packed[0]
        self._pending = packed[1:end].decode()
        self._state = packed[end : end + _STATE_SIZE]


class MultibyteIncrementalDecoder(_Decoder):
    def decode(self, input: bytes, final: bool = False) -> str:
        return self._decode(input, final)

    def getstate(self) -> tuple[bytes, int]:
        return self._pending, int.from_bytes(self._state or self.codec._first_decoder_state, "little")

    def setstate(self, state: tuple[bytes, int], /) -> None:
        if not isinstance(state, tuple):
            raise TypeError(f"setstate() argument must be tuple, not {type(state).__name__}")
        if len(state) != 2 or not isinstance(state[0], bytes) or not isinstance(state[1], int):
            raise TypeError("setstate(): illegal state argument")
        pending, packed = state[0], state[1].to_bytes(_STATE_SIZE, "little")
        if len(pending) > _MOST_PENDING:
            raise UnicodeDecodeError(self.codec._name, pending, 0, len(pending), "pending buffer too large")
        self._pending, self._state = pending, packed


class _Stream(_Converter):
    stream: "Any"

    def __new__(cls, stream: "Any", errors: str = "strict") -> "Self":
        self = super().__new__(cls, errors)
        self.stream = stream
        return self


class MultibyteStreamReader(_Stream, _Decoder):
    def _read_with(self, method: str, size: int | None) -> str:
        if size is not None and not isinstance(size, int):
            raise TypeError("arg 1 must be an integer")
        size = -1 if size is None else size
        text = ""
        while size != 0:
            data = getattr(self.stream, method)(*([] if size < 0 else [size]))
            if not isinstance(data, bytes):
                raise TypeError(f"stream function returned a non-bytes object ({type(data).__name__})")
            is_final = size < 0 or not data
            text = self._decode(data, is_final)
            # A piece may end within the first character.
            size = 0 if text or is_final else 1
        return text

    def read(self, size: int | None = None, /) -> str:
        return self._read_with("read", size)

    def readline(self, size: int | None = None, /) -> str:
        return self._read_with("readline", size)

    def readlines(self, size: int | None = None, /) -> list[str]:
        return self._read_with("read", size).splitlines(True)


class MultibyteStreamWriter(_Stream, _Encoder):
    def write(self, text: str, /) -> None:
        self.stream.write(self._encode(text, False))

    def writelines(self, lines: "Sequence[str]", /) -> None:
        if not hasattr(lines, "__getitem__"):
            raise TypeError("arg must be a sequence object")
        for line in lines:
            self.stream.write(self._encode(line, False))

    def reset(self) -> None:
        if self._pending and (output := self._encode("", True)):
            self.stream.write(output)
