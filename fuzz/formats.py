"""The driver of the `formats` fuzzer. An input is a byte that picks a function, then fields that \\xff separates.

Any ordinary exception is a fine answer to bad input. A broken round trip is a finding.
"""

import _sre  # type: ignore[import-not-found]
import array
import base64
import binascii
import bz2
import codecs
import csv
import datetime
import decimal
import io
import json
import pickle
import pyexpat
import re
import struct
import time
import warnings
import zlib
from collections.abc import Callable
from typing import Any

VALUES: tuple[Any, ...] = (
    0,
    -7,
    255,
    10**30,
    True,
    1.5,
    -0.0,
    1e300,
    5e-324,
    float("nan"),
    2 - 1j,
    "é€😀",
    b"ab",
    None,
)
CODECS = """utf-8 utf-8-sig utf-7 utf-16 utf-16-be utf-32 utf-32-be ascii latin-1 cp1252 unicode_escape
    raw_unicode_escape punycode idna""".split()
HANDLERS = "strict ignore replace backslashreplace surrogateescape surrogatepass xmlcharrefreplace namereplace".split()

DECIMAL_OPERATIONS = """add subtract multiply divide divmod remainder_near quantize power fma sqrt scaleb rotate logb
    normalize next_toward compare_total max_mag logical_xor to_integral_exact to_eng_string""".split()


class Finding(BaseException):
    pass


def require(condition: bool) -> None:
    if not condition:
        raise Finding


def attempt(function: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
    try:
        return function(*arguments, **keywords)
    except Exception:
        return None


def text(field: bytes) -> str:
    return field.decode("utf-8", "surrogateescape")


def use_pattern(pattern: Any, subject: Any, template: Any) -> None:
    for match in (pattern.match(subject), pattern.fullmatch(subject, 1), pattern.search(subject, 0, len(subject) - 1)):
        if match:
            require(match.end() <= len(subject))
            repr((match, match.groups(), match.groupdict(), match.regs, match.lastgroup))
    pattern.findall(subject)
    pattern.split(subject)
    pattern.sub(template, subject)


def regex(pattern: bytes, subject: bytes, template: bytes) -> None:
    re.purge()
    attempt(lambda: use_pattern(re.compile(pattern), subject, template))
    use_pattern(re.compile(text(pattern)), text(subject), text(template))


def regex_code(code: bytes, subject: bytes, groups: bytes) -> None:
    words = [byte if byte < 250 else 2**32 - 255 + byte for byte in code]
    pattern = _sre.compile("", 0, words, len(groups), {}, (None,) * (len(groups) + 1))
    use_pattern(pattern, text(subject), "")


def json_text(document: bytes, indent: bytes, _: bytes) -> None:
    value = json.loads(text(document), strict=not indent)
    written = json.dumps(value, indent=text(indent) or None, ensure_ascii=False, sort_keys=True)
    if not indent:
        require(json.dumps(attempt(json.loads, written)) == json.dumps(value, sort_keys=True))


def percent_format(template: bytes, choices: bytes, _: bytes) -> None:
    values = tuple(VALUES[choice % len(VALUES)] for choice in choices)
    for arguments in (values, dict(zip("abc", values, strict=False))):
        attempt(text(template).__mod__, arguments)
        attempt(template.__mod__, arguments)


def brace_format(template: bytes, _: bytes, __: bytes) -> None:
    attempt(text(template).format, *VALUES, a=VALUES, b={"c": 1})
    for value in VALUES:
        attempt(format, value, text(template))
    time.strftime(text(template), time.gmtime(0))


def number_text(number: bytes, base: bytes, _: bytes) -> None:
    for parse in (float, complex, float.fromhex, bytes.fromhex):
        attempt(parse, text(number))
    if (real := attempt(float, number)) is not None:
        require(repr(attempt(float, repr(real))) == repr(real))
    whole = int(text(number), base[0] % 37 if base else 10)
    require(attempt(int, hex(whole), 16) == whole)


def struct_format(layout: bytes, data: bytes, choices: bytes) -> None:
    attempt(struct.pack, layout, *(VALUES[choice % len(VALUES)] for choice in choices))
    attempt(lambda: memoryview(data).cast(text(layout)).tolist())  # type: ignore[call-overload]
    attempt(lambda: repr(array.array(text(layout), data)))
    values = struct.unpack_from(layout, data, len(choices) - 2 if choices else 0)
    require(len(struct.pack(layout, *values)) == struct.calcsize(layout))
    struct.pack_into(layout, bytearray(data), len(choices), *values)
    list(struct.iter_unpack(layout, data))


class Unpickler(pickle.Unpickler):
    """Gives out only classes of data, which cannot change the interpreter for later inputs."""

    def find_class(self, module: str, name: str) -> Any:
        classes = (list, dict, set, frozenset, bytearray, complex, range, slice, ValueError, array.array, Record)
        return {kind.__name__: kind for kind in classes}[name]


class Record:
    pass


def pickle_data(data: bytes, protocol: bytes, _: bytes) -> None:
    value = Unpickler(io.BytesIO(data)).load()
    repr(value)
    pickle.dumps(value, len(protocol) % 6)


def codec(choices: bytes, data: bytes, more: bytes) -> None:
    name, handler = CODECS[choices[0] % len(CODECS)], HANDLERS[choices[1] % len(HANDLERS)]
    attempt(text(data).encode, name, handler)
    attempt(lambda: io.TextIOWrapper(io.BytesIO(data + more), name, handler).readlines())
    decoder = codecs.getincrementaldecoder(name)(handler)
    (decoder.decode(data) + decoder.decode(more, True)).encode(name, handler)


def transfer_encoding(data: bytes, _: bytes, __: bytes) -> None:
    for name in ("base64", "hex", "qp", "uu"):
        attempt(getattr(binascii, f"a2b_{name}"), data)
        attempt(getattr(binascii, f"b2a_{name}"), data)
    require(binascii.a2b_base64(binascii.b2a_base64(data)) == data)
    for name in ("b16", "b32", "b32hex", "b64", "urlsafe_b64", "a85", "b85"):
        decode = getattr(base64, f"{name}decode")
        attempt(decode, data)
        require(attempt(decode, getattr(base64, f"{name}encode")(data)) == data)
    attempt(zlib.decompress, data, -15)
    csv.writer(io.StringIO()).writerows(csv.reader(text(data).splitlines(True)))


def date_text(stamp: bytes, layout: bytes, _: bytes) -> None:
    for kind in (datetime.date, datetime.time, datetime.datetime):
        # Bytes are the state that a pickle holds, in which any field may be out of range.
        if (restored := attempt(kind, stamp)) is not None:
            attempt(repr, restored)
            attempt(hash, restored)
            attempt(restored.strftime, text(layout))
            attempt(restored.__add__ if kind is not datetime.time else repr, datetime.timedelta(len(layout)))
        if (value := attempt(kind.fromisoformat, text(stamp))) is not None:
            require(attempt(kind.fromisoformat, value.isoformat()) is not None)
            attempt(value.strftime, text(layout))


def compressed(data: bytes, more: bytes, _: bytes) -> None:
    for decompressor in (bz2.BZ2Decompressor(), zlib.decompressobj()):
        attempt(decompressor.decompress, data, 100)
        attempt(decompressor.decompress, more, 10_000)


def decimal_text(first: bytes, second: bytes, layout: bytes) -> None:
    """The bytes of the layout also choose a precision and operations."""
    left, right = decimal.Decimal(text(first)), decimal.Decimal(text(second))
    require(decimal.Decimal(str(left)).as_tuple() == left.as_tuple())
    attempt(format, left, text(layout))
    attempt(lambda: (hash(left), float(left), left < right))
    context = decimal.Context(1 + sum(layout) % 50, Emin=decimal.MIN_EMIN, Emax=decimal.MAX_EMAX, traps=[])
    for choice in layout[:3]:
        operation = getattr(context, DECIMAL_OPERATIONS[choice % len(DECIMAL_OPERATIONS)])
        for operands in ((left,), (left, right), (left, right, left)):
            attempt(operation, *operands)


def xml_text(document: bytes, entity: bytes, choices: bytes) -> None:
    parser: Any = pyexpat.ParserCreate(None, " " if len(choices) % 2 else None)
    for place, name in enumerate(name for name in dir(parser) if "Handler" in name):
        if place not in choices:
            setattr(parser, name, lambda *_: 1)
    parser.SetParamEntityParsing(pyexpat.XML_PARAM_ENTITY_PARSING_ALWAYS)
    parser.ExternalEntityRefHandler = lambda context, *_: parser.ExternalEntityParserCreate(context).Parse(entity)
    parser.buffer_text = parser.ordered_attributes = len(choices) % 3 == 1
    parser.Parse(document[: len(choices)])
    parser.Parse(document[len(choices) :], True)


FORMATS = (
    regex,
    regex_code,
    json_text,
    percent_format,
    brace_format,
    number_text,
    struct_format,
    pickle_data,
    codec,
    transfer_encoding,
    date_text,
    compressed,
    decimal_text,
    xml_text,
)


def run(data: bytes) -> None:
    if data:
        attempt(FORMATS[data[0] % len(FORMATS)], *(data[1:].split(b"\xff", 2) + [b"", b""])[:3])


warnings.simplefilter("ignore")
for name in CODECS:
    codecs.lookup(name)
