"""Arithmetic that gives the same bits in every version of Python."""

from collections.abc import Iterable


def add_up(numbers: Iterable[float]) -> float:
    """The sum from left to right. From Python 3.12 on, `sum` corrects its rounding, which could tip a draw.

    >>> add_up([0.1] * 10)
    0.9999999999999999
    """
    total: float = 0
    for number in numbers:
        total += number
    return total
