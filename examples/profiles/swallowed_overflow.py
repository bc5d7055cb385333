"""A fallback that calls itself. CPython 3.9 meets the limit inside the `try`, swallows the error, and aborts."""


def parse_port(text: str) -> int:
    try:
        return int(text)
    except Exception:
        return parse_port(text)


print(parse_port("eighty"))
