"""The operators that need only their operands' values."""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from operator import add

from derive.algebra.expression import OPERATORS
from derive.algebra.numbers import root, rounded
from derive.calculation.quantities import TABLE_PLACES
from derive.checking.evaluating.values import (
    ZERO,
    Matrix,
    Undecidable,
    Value,
    bounded,
    determinant,
    diagonal,
    entries,
    from_blocks,
    reciprocal,
    scalar,
    square,
    whole_power,
)

_LARGEST_FACTORIAL = 500
# A subscript above 0.95 is a quantile. Any other may be a level, or the area of either tail.
_WIDEST_LEVEL = Fraction(1, 20)


def _power(base: Value, exponent: Value) -> Value:
    power = scalar(exponent)
    if power.denominator == 1:
        return whole_power(base, power.numerator)
    if power.denominator == 2:
        return whole_power(root(scalar(base)), power.numerator)
    return Fraction(math.pow(scalar(base), power))


def _factorial(value: Value) -> Fraction:
    if scalar(value).denominator != 1 or not 0 <= value <= _LARGEST_FACTORIAL:
        raise Undecidable("cannot take this factorial")
    return Fraction(math.factorial(int(value)))


def _diagonal(*values: Value) -> Matrix:
    if len(values) == 1 and isinstance(values[0], Matrix):
        rows = square(values[0])
        return Matrix([[row[i] for i, row in enumerate(rows)]])
    return from_blocks(diagonal(values).rows)


def _numbers(*values: Value) -> list[Fraction]:
    return [scalar(entry) for value in values for entry in entries(value)]


def _mean(*values: Value) -> Fraction:
    numbers = _numbers(*values)
    if len(numbers) < 2:
        raise Undecidable("the values behind this mean are not given")
    return sum(numbers, ZERO) / len(numbers)


def _in_floats(function: Callable[[Fraction], float]) -> Callable[[Value], Fraction]:
    return lambda value: Fraction(function(scalar(value)))


def _quantile(name: str) -> Callable[..., Fraction]:
    return lambda *values: OPERATORS[name](*map(scalar, values))


FUNCTIONS: dict[str, Callable[..., Value]] = {
    "add": lambda *terms: bounded(reduce(add, terms)),
    "mul": lambda *factors: reduce(lambda first, second: bounded(first * second), factors),
    "neg": lambda value: -value if type(value) is Fraction else value * -1,
    "div": lambda top, bottom: bounded(top * (1 / scalar(bottom))),
    "pow": _power,
    "sqrt": lambda value: root(scalar(value)),
    "abs": lambda value: determinant(value) if isinstance(value, Matrix) else abs(scalar(value)),
    "norm": lambda value: root(sum((each * each for each in _numbers(value)), ZERO)),
    "factorial": _factorial,
    "exp": _in_floats(math.exp),
    "ln": _in_floats(math.log),
    "log10": _in_floats(math.log10),
    "min": lambda *values: min(_numbers(*values)),
    "max": lambda *values: max(_numbers(*values)),
    "mean": _mean,
    "pm": lambda centre, margin: Matrix([[scalar(centre) - scalar(margin), centre + margin]]),
    "list": lambda *items: from_blocks([items]),
    "transpose": lambda value: value.transposed if isinstance(value, Matrix) else value,
    "inv": reciprocal,
    "det": determinant,
    "tr": lambda value: sum((row[i] for i, row in enumerate(square(value))), ZERO),
    "diag": _diagonal,
    "qt": _quantile("t_quantile"),
    "qnorm": _quantile("t_quantile"),
    "qf": _quantile("f_quantile"),
}


def critical_values(letter: str, subscript: tuple[str, ...]) -> list[Fraction]:
    """What t_{0.025, 20}, z_{0.975} or F_{0.95; 2, 9} may mean; books differ on the tail."""
    try:
        numbers = [Fraction(part) for part in subscript if part not in "()"]
    except ValueError:
        return []
    tails = [number for number in numbers if 0 < number < 1]
    degrees = [number for number in numbers if number >= 1]
    if len(tails) != 1 or len(degrees) != {"z": 0, "t": 1, "F": 2}.get(letter):
        return []
    tail = min(tails[0], 1 - tails[0])
    quantile = OPERATORS["f_quantile" if letter == "F" else "t_quantile"]
    shares = [1 - tail] if tails[0] > 1 - _WIDEST_LEVEL else [1 - tail, 1 - tail / 2, tail]
    exact = [quantile(share, *degrees) for share in shares]
    return [*exact, *(rounded(each, TABLE_PLACES) for each in exact)]
