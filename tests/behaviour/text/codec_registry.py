# A program's own codecs and error handlers, and decoding piece by piece.
import codecs


def show_error(function, *arguments):
    try:
        function(*arguments)
    except Exception as error:
        print(type(error).__name__, error)


def search(name):
    if name == "back-wards":
        return codecs.CodecInfo(lambda text: (text[::-1].encode(), 0), lambda data: (bytes(data).decode()[::-1], 0))
    return None


codecs.register(search)
print("abc".encode("Back Wards"), b"abc".decode("back-wards"))  # expect: b'cba' cba
codecs.unregister(search)
show_error(codecs.lookup, "back-wards")  # expect: LookupError unknown encoding: back-wards

codecs.register_error("span", lambda error: (f"<{error.start}:{error.end}>", error.end))
codecs.register_error("wild", lambda error: ("", 99))
print("a€€b€".encode("ascii", "span"), b"a\xffb\xff".decode("utf-8", "span"))  # expect: b'a<1:3>b<4:5>' a<1:2>b<3:4>
show_error(b"\xff".decode, "ascii", "wild")  # expect: IndexError position 99 from error handler out of bounds
print(codecs.replace_errors(UnicodeEncodeError("ascii", "a€€", 1, 3, "reason")))  # expect: ('??', 3)

for name in ("utf-8", "utf-16", "utf-7"):
    decoder = codecs.getincrementaldecoder(name)()
    print([piece for byte in "a€😀".encode(name) if (piece := decoder.decode(bytes([byte])))])
# expect: ['a', '€', '😀']
# expect: ['a', '€', '😀']
# expect: ['a', '€😀']
