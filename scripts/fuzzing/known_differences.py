"""The differences from CPython that `differential` skips. docs/compatibility.md lists each under its name."""

import re
from collections.abc import Callable

# Given the program, a line that CPython printed and the line that Fathom printed, it says whether this is the cause.
Explanation = Callable[[str, str, str], bool]


def same_without(pattern: str) -> Explanation:
    return lambda _program, wanted, got: re.sub(pattern, "", wanted) == re.sub(pattern, "", got)


def is_hash(program: str, wanted: str, got: str) -> bool:
    hashes_other_than_numbers = re.search(
        r"hash\((frozenset\()?\((b?'a'|\.\.\.|int|NotImplemented|sentinel\('S'\))\)", program
    )
    return bool(hashes_other_than_numbers and re.fullmatch(r"-?\d+ -?\d+", f"{wanted} {got}"))


def is_set_order(_program: str, wanted: str, got: str) -> bool:
    is_set = re.fullmatch(r"(frozenset\()?\{[^:]*\}\)?", wanted)
    return bool(is_set and re.search(r"'|Ellipsis|NotImplemented|\bS\b", wanted) and sorted(wanted) == sorted(got))


def is_decimal_power(_program: str, wanted: str, got: str) -> bool:
    is_power = wanted.startswith("('power', ") and got.startswith("('power', ")
    return is_power and bool(re.search("Overflow|Underflow", wanted + got))


KNOWN_DIFFERENCES: dict[str, Explanation] = {
    "addresses": same_without(r"(?<= at 0x)[0-9a-f]+"),
    "hashes": is_hash,
    "set-order": is_set_order,
    "overflow-wording": same_without(
        r"Python int too large to convert to C \w+|cannot fit '\w+' into an index-sized integer"
    ),
    "decimal-power": is_decimal_power,
}


def name_of_difference(program: str, wanted: str, got: str) -> str | None:
    return next((name for name, explains in KNOWN_DIFFERENCES.items() if explains(program, wanted, got)), None)
