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
T_FMT_AMPM = 0x2002B
ERA = 0x2002C
ERA_D_FMT = 0x2002E
ALT_DIGITS = 0x2002F
ERA_D_T_FMT = 0x20030
ERA_T_FMT = 0x20031
CRNCYSTR = 0x4000F
YESEXPR = 0x50000
NOEXPR = 0x50001

_FACTS = {
    CODESET: "UTF-8",
    RADIXCHAR: ".",
    THOUSEP: "",
    AM_STR: "AM",
    PM_STR: "PM",
    D_T_FMT: "%a %b %e %H:%M:%S %Y",
    D_FMT: "%m/%d/%y",
    T_FMT: "%H:%M:%S",
    T_FMT_AMPM: "%I:%M:%S %p",
    CRNCYSTR: "-",
    YESEXPR: "^[yY]",
    NOEXPR: "^[nN]",
    **dict.fromkeys((ERA, ERA_D_FMT, ALT_DIGITS, ERA_D_T_FMT, ERA_T_FMT), ""),
}


def _add_names(kind: str, first_key: int, text: str) -> None:
    """The keys of the short names come first, and then those of the whole ones."""
    names = text.split()
    for number, name in enumerate(names, 1):
        short = globals()[f"AB{kind}_{number}"] = first_key + number - 1
        whole = globals()[f"{kind}_{number}"] = short + len(names)
        _FACTS[short], _FACTS[whole] = name[:3], name


_add_names("DAY", 0x20000, "Sunday Monday Tuesday Wednesday Thursday Friday Saturday")
_add_names("MON", 0x2000E, "January February March April May June July August September October November December")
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
