"""The native half of `locale`. The only locale is C, and its encoding is UTF-8."""

LC_CTYPE = 0
LC_NUMERIC = 1
LC_TIME = 2
LC_COLLATE = 3
LC_MONETARY = 4
LC_MESSAGES = 5
LC_ALL = 6
CHAR_MAX = 127

CODESET = 14
RADIXCHAR = 0x10000
THOUSEP = 0x10001
AM_STR = 0x20026
PM_STR = 0x20027
D_T_FMT = 0x20028
D_FMT = 0x20029
T_FMT = 0x2002A

_FACTS = {
    CODESET: "UTF-8",
    RADIXCHAR: ".",
    THOUSEP: "",
    AM_STR: "AM",
    PM_STR: "PM",
    D_T_FMT: "%a %b %e %H:%M:%S %Y",
    D_FMT: "%m/%d/%y",
    T_FMT: "%H:%M:%S",
}
_NAMES = {"": "C", "C": "C", "POSIX": "C", "C.UTF-8": "C.UTF-8", "C.utf8": "C.utf8"}
_chosen = ["C"] * LC_ALL


class Error(Exception):
    __module__ = "locale"


def _require_text(function: str, *texts: object) -> None:
    for text in texts:
        if not isinstance(text, str):
            raise TypeError(f"{function}() argument must be str, not {type(text).__name__}")
        if "\0" in text:
            raise ValueError("embedded null character")


def setlocale(category: int, locale: "str | None" = None, /) -> str:
    if category not in range(LC_ALL + 1):
        raise Error("locale query failed" if locale is None else "unsupported locale setting")
    if locale is not None:
        _require_text("setlocale", locale)
        if locale not in _NAMES:
            raise Error("unsupported locale setting")
        for each in range(LC_ALL) if category == LC_ALL else [category]:
            _chosen[each] = _NAMES[locale]
    return _chosen[category % LC_ALL]


def localeconv() -> "dict[str, object]":
    texts = "int_curr_symbol currency_symbol mon_decimal_point mon_thousands_sep positive_sign negative_sign"
    numbers = "int_frac_digits frac_digits p_cs_precedes p_sep_by_space n_cs_precedes n_sep_by_space"
    return {
        **dict.fromkeys(texts.split(), ""),
        **dict.fromkeys([*numbers.split(), "p_sign_posn", "n_sign_posn"], CHAR_MAX),
        "mon_grouping": [],
        "decimal_point": ".",
        "thousands_sep": "",
        "grouping": [],
    }


def strcoll(first: str, second: str, /) -> int:
    _require_text("strcoll", first, second)
    return (first > second) - (first < second)


def strxfrm(text: str, /) -> str:
    _require_text("strxfrm", text)
    return text


def nl_langinfo(key: int, /) -> str:
    if key not in _FACTS:
        raise ValueError("unsupported langinfo constant")
    return _FACTS[key]


def getencoding() -> str:
    return _FACTS[CODESET]
