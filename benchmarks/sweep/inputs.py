"""Inputs for the sweep's cases: varied, and the same on every runtime."""

from collections import deque
from functools import cache


@cache
def _integers(count):
    state, numbers = 12345, []
    for _ in range(count):
        state = (state * 1103515245 + 12345) % 2**31
        numbers.append(state >> 8)
    return numbers


@cache
def _words(count):
    return ["".join("etaoinshrdlucmfw"[number >> shift & 15] for shift in range(0, 12 + number % 4 * 4, 4)) for number in _integers(count)]


def integers(count):
    return _integers(count).copy()


def floats(count):
    return [number / 1024 for number in _integers(count)]


def words(count):
    return _words(count).copy()


def pairs(count):
    return [divmod(number, 1000) for number in _integers(count)]


def records(count):
    return [
        {"id": number, "name": word, "score": number / 8, "tags": [word, "x"], "active": number % 2 == 0, "parent": None}
        for number, word in zip(_integers(count // 10), _words(count // 10))
    ]


@cache
def prose(length):
    """Words, a few to a line."""
    chosen = _words(length // 3)
    return "\n".join(" ".join(chosen[start : start + 8]) for start in range(0, len(chosen), 8))[:length]


def narrow(text):
    return text


def wide(text):
    return text.replace("t", "\N{CYRILLIC SMALL LETTER TE}")


def binary(text):
    return text.encode()


def mutable(text):
    return bytearray(text.encode())


def drain(iterator):
    deque(iterator, 0)


def same(value):
    return value
