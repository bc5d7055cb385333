"""The rules by which EvalPlus 0.3.1 reads inputs and accepts outputs, for `fathom eval`.

This runs in helper processes, on values that were rebuilt from their descriptions: no code of a sample's is here.
"""

import math
from collections.abc import Callable
from typing import Any

Conversion = Callable[[Any], Any]

FLOAT_TOLERANCE = 1e-6
RELATIVE_TOLERANCE = 1e-7
LONGEST_SHOWN = 200
JUDGED_BY_PRESENCE = ("check_str", "text_match_three", "text_starta_endb")


def list_of_tuples(rows: Any) -> list[Any]:
    return [tuple(row) for row in rows]


def tuple_of_tuples(rows: Any) -> tuple[Any, ...]:
    return tuple(list_of_tuples(rows))


def tuples_twice(items: Any) -> tuple[Any, ...]:
    return tuple(tuple(item) if isinstance(item, list) else item for item in items)


def tuples_throughout(value: Any) -> Any:
    return tuple(map(tuples_throughout, value)) if isinstance(value, list) else value


def sets_or_empty_dicts(items: Any) -> list[Any]:
    return [set(item) if item and isinstance(item, list) else {} for item in items]


def dict_of_tuples(rows: Any) -> dict[Any, Any]:
    return {key: tuple(rows[key]) for key in rows}


# JSON has lost the types of MBPP's arguments. Each row restores them for the tasks that it lists: all arguments, or
# those at some positions.
CONVERSIONS: tuple[tuple[str, Conversion | dict[int, Conversion]], ...] = (
    ("2 116 132 143 222 261 273 394 399 421 424 429 470 560 579 596 616 630 726 740 744 809", tuple),
    ("63 64 70 94 120 237 272 299 400 409 417 438 473 614 780", list_of_tuples),
    ("259 401 445", tuple_of_tuples),
    ("580 615 791", tuples_throughout),
    ("75 413 444 753", {0: list_of_tuples}),
    ("250 307 405 446 617 720 763 808", {0: tuple}),
    ("106 750", {1: tuple}),
    ("115", {0: sets_or_empty_dicts}),
    ("124", {0: float, 1: complex}),
    ("252", {0: complex}),
    ("278", {0: tuples_twice}),
    ("722", {0: dict_of_tuples}),
)


def restore_inputs(task: str, inputs: list[list[Any]]) -> list[list[Any]] | None:
    """The argument lists of an MBPP task, or None if they are right as they are."""
    conversion = next((conversion for tasks, conversion in CONVERSIONS if task in tasks.split()), None)
    if conversion is None:
        return None
    for arguments in inputs:
        by_position = conversion if isinstance(conversion, dict) else dict.fromkeys(range(len(arguments)), conversion)
        for position, convert in by_position.items():
            arguments[position] = convert(arguments[position])
    return inputs


def as_array(value: Any) -> tuple[tuple[int, ...], list[Any]]:
    """The shape and the elements that NumPy would see. Raises where NumPy could not do arithmetic on them."""
    if isinstance(value, (list, tuple)):
        rows = [as_array(item) for item in value]
        shapes = {shape for shape, _ in rows}
        if len(shapes) > 1:
            raise ValueError("the rows differ in length")
        return (len(rows), *next(iter(shapes), ())), [number for _, numbers in rows for number in numbers]
    if not isinstance(value, (int, float, complex)) or (isinstance(value, int) and not -(2**63) <= value < 2**64):
        raise TypeError("not a machine number")
    return (), [value]


def is_close(actual: Any, expected: Any, tolerance: float) -> bool:
    if type(actual) is not type(expected):
        return False
    (actual_shape, actual_numbers), (shape, numbers) = as_array(actual), as_array(expected)
    return actual_shape == shape and all(
        left == right or abs(left - right) <= tolerance + RELATIVE_TOLERANCE * abs(right) < math.inf
        for left, right in zip(actual_numbers, numbers, strict=True)
    )


def is_root(coefficients: list[float], point: float, tolerance: float) -> bool:
    return abs(sum(factor * math.pow(point, power) for power, factor in enumerate(coefficients))) <= tolerance


def pyramid_area(edge: float, height: float) -> int:
    """The reference takes the second argument for the slant height; this reading of the task counts too."""
    return round(edge**2 + 2 * edge * math.sqrt((edge / 2) ** 2 + height**2))


def padded_digit_distance(first: int, second: int) -> int:
    width = max(len(str(first)), len(str(second)))
    left, right = (map(int, str(number).zfill(width)) for number in (first, second))
    return sum(abs(upper - lower) for upper, lower in zip(left, right, strict=True))


def is_other_mbpp_answer(function: str, arguments: list[Any], actual: Any, tolerance: float) -> bool:
    if function == "sum_div":
        return bool(actual == 0)
    if function == "surface_Area":
        return bool(abs(actual - pyramid_area(*arguments)) <= tolerance)
    if function == "digit_distance_nums":
        return bool(actual == padded_digit_distance(*arguments))
    return function == "are_equivalent"


def is_accepted(
    function: str, is_mbpp: bool, tolerance: float, arguments: list[Any], expected: Any, actual: Any
) -> bool:
    if not is_mbpp and function == "find_zero":
        return is_root(arguments[0], actual, tolerance)
    if is_mbpp and function in JUDGED_BY_PRESENCE:
        return (actual if isinstance(actual, bool) else actual is not None) == (expected is not None)
    if actual == expected or (is_mbpp and is_other_mbpp_answer(function, arguments, actual, tolerance)):
        return True
    return tolerance != 0 and is_close(actual, expected, tolerance)


def show(value: Any) -> str:
    text = repr(value)
    return text if len(text) <= LONGEST_SHOWN else text[:LONGEST_SHOWN] + "..."


def find_wrong(function: str, is_mbpp: bool, tolerance: float, cases: list[list[Any]]) -> list[Any] | None:
    """The position of the first case that fails, with its expected and actual values as text.

    A case is the arguments, the expected value, the actual one, and whether floats have been expected so far.
    """
    for position, (arguments, expected, actual, follows_floats) in enumerate(cases):
        allowed = tolerance or (FLOAT_TOLERANCE if follows_floats else 0)
        try:
            if is_accepted(function, is_mbpp, allowed, arguments, expected, actual):
                continue
        except (ArithmeticError, TypeError, ValueError):
            pass  # The value is not of a kind that the rule can measure.
        return [position, show(expected), show(actual)]
    return None
