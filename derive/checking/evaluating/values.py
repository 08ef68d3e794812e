"""What a formula can come to: a number, a matrix, or a polynomial in random variables."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any, TypeAlias

from derive.algebra.matrices import inverse
from derive.checking.reading.syntax import Name

# A Fraction, a Matrix or a Random. They meet through Python's operators.
Value: TypeAlias = Any
Monomial: TypeAlias = tuple[Name, ...]

ZERO, ONE = Fraction(0), Fraction(1)
_MOST_BITS = 20_000
_MOST_MONOMIALS = 4_000
_HIGHEST_DEGREE = 6
_LARGEST_MATRIX = 24
# Roots, logarithms and derivatives are not exact; they agree to this share of their size.
_CLOSE = Fraction(1, 10**11)
_INEXACT = 10**13


class Undecidable(Exception):
    """A formula that has no value for us. The message says why."""


class OutOfDomain(Undecidable):
    """A division by zero or a root of a negative number, which other values may avoid."""


class Exhausted(Exception):
    """A side that would take too long. No other way of checking it is tried."""


class Random:
    """A polynomial in random variables: each monomial with its weight."""

    __slots__ = ("weights",)

    def __init__(self, weights: dict[Monomial, Fraction]) -> None:
        self.weights = weights

    @staticmethod
    def of(value: Value) -> "Random":
        return value if isinstance(value, Random) else Random({(): value})

    @property
    def is_linear(self) -> bool:
        return all(len(monomial) < 2 for monomial in self.weights)

    def __add__(self, other: Value) -> Value:
        if isinstance(other, Matrix):
            return NotImplemented
        weights = dict(self.weights)
        for monomial, weight in Random.of(other).weights.items():
            weights[monomial] = weights[monomial] + weight if monomial in weights else weight
        return Random({monomial: weight for monomial, weight in weights.items() if weight})

    def __mul__(self, other: Value) -> Value:
        if isinstance(other, Matrix):
            return NotImplemented
        factor = Random.of(other).weights
        if len(factor) * len(self.weights) > _MOST_MONOMIALS:
            raise Undecidable("the product of random variables is too large to expand")
        weights: dict[Monomial, Fraction] = defaultdict(Fraction)
        for first, weight in self.weights.items():
            for second, other_weight in factor.items():
                if len(first + second) > _HIGHEST_DEGREE:
                    raise Undecidable("the power of a random variable is too high")
                weights[tuple(sorted(first + second))] += weight * other_weight
        return Random({monomial: weight for monomial, weight in weights.items() if weight})

    __radd__, __rmul__ = __add__, __mul__


class Matrix:
    """Also an interval, which is one row of two. In a sum, a number c stands for c·I."""

    __slots__ = ("rows",)

    def __init__(self, rows: Sequence[Sequence[Value]]) -> None:
        if len({len(row) for row in rows}) != 1:
            raise Undecidable("the rows of the matrix differ in length")
        if max(len(rows), len(rows[0])) > _LARGEST_MATRIX and min(len(rows), len(rows[0])) > 1:
            raise Undecidable(f"the matrix has more than {_LARGEST_MATRIX} rows or columns")
        self.rows = rows

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.rows[0])

    @property
    def transposed(self) -> "Matrix":
        return Matrix(list(zip(*self.rows, strict=True)))

    def mapped(self, function: Callable[[Value], Value]) -> "Matrix":
        return Matrix([[function(entry) for entry in row] for row in self.rows])

    def __add__(self, other: Value) -> "Matrix":
        if not isinstance(other, Matrix):
            if self.shape == (1, 2) or other == 0:
                return self.mapped(lambda entry: entry + other)
            other = diagonal([other] * len(self.rows))
        if other.shape != self.shape:
            raise Undecidable("the matrices that are added differ in size")
        pairs = zip(self.rows, other.rows, strict=True)
        return Matrix([[a + b for a, b in zip(*pair, strict=True)] for pair in pairs])

    __radd__ = __add__

    def __mul__(self, other: Value) -> Value:
        if not isinstance(other, Matrix):
            return self.mapped(lambda entry: entry * other)
        if self.shape[1] != other.shape[0] and other.shape == (1, self.shape[1]):
            other = other.transposed  # a vector typed on one line may be meant as a column
        elif self.shape[1] != other.shape[0] and self.shape == (other.shape[0], 1):
            return self.transposed * other
        if self.shape[1] != other.shape[0]:
            raise Undecidable("the matrices that are multiplied do not fit together")
        columns = other.transposed.rows
        rows = [
            [sum((a * b for a, b in zip(row, column, strict=True)), ZERO) for column in columns]
            for row in self.rows
        ]
        return (
            bounded(rows[0][0]) if len(rows) == len(columns) == 1 else Matrix(rows).mapped(bounded)
        )

    def __rmul__(self, other: Value) -> "Matrix":
        return self.mapped(lambda entry: other * entry)


def diagonal(values: Sequence[Value]) -> Matrix:
    size = range(len(values))
    return Matrix([[values[i] if i == j else ZERO for j in size] for i in size])


def from_blocks(rows: Sequence[Sequence[Value]]) -> Matrix:
    """A matrix from its entries, any of which may be a block; a number beside blocks is c·I."""
    blocks = [entry for row in rows for entry in row if isinstance(entry, Matrix)]
    if not blocks:
        return Matrix(rows)
    lines: list[list[Value]] = []
    for row in rows:
        filled = [e if isinstance(e, Matrix) else diagonal([e] * blocks[0].shape[0]) for e in row]
        if len({each.shape[0] for each in filled}) > 1:
            raise Undecidable("the blocks of the matrix do not fit together")
        height = range(filled[0].shape[0])
        lines += [[entry for each in filled for entry in each.rows[i]] for i in height]
    return Matrix(lines)


def entries(value: Value) -> list[Value]:
    return [entry for row in value.rows for entry in row] if isinstance(value, Matrix) else [value]


def scalar(value: Value) -> Fraction:
    if not isinstance(value, Fraction):
        kind = "a matrix or an interval" if isinstance(value, Matrix) else "a random variable"
        raise Undecidable(f"cannot do this with {kind}")
    return value


def square(value: Value) -> list[list[Fraction]]:
    if not isinstance(value, Matrix):
        return [[scalar(value)]]
    if value.shape[0] != value.shape[1]:
        raise Undecidable("the matrix is not square")
    return [list(map(scalar, row)) for row in value.rows]


def bounded(value: Value) -> Value:
    if type(value) is Fraction:
        top, bottom = value.as_integer_ratio()
        if top.bit_length() + bottom.bit_length() > _MOST_BITS:
            raise Undecidable("the numbers grow too large")
    return value


def reciprocal(value: Value) -> Value:
    return Matrix(inverse(square(value))) if isinstance(value, Matrix) else 1 / scalar(value)


def whole_power(base: Value, exponent: int) -> Value:
    if isinstance(base, Fraction):
        if (
            abs(exponent) * max(base.numerator.bit_length(), base.denominator.bit_length())
            > _MOST_BITS
        ):
            raise Undecidable("the power is too large")
        return base**exponent
    if abs(exponent) > _HIGHEST_DEGREE:
        raise Undecidable("the power is too large")
    factor = reciprocal(base) if exponent < 0 else base
    result: Value = ONE
    for _ in range(abs(exponent)):
        result = result * factor
    return result


def determinant(value: Value) -> Fraction:
    rows, result = square(value), ONE
    while rows:
        position = next((i for i, row in enumerate(rows) if row[0]), None)
        if position is None:
            return ZERO
        pivot, *top = rows.pop(position)
        result *= -pivot if position % 2 else pivot
        rows = [
            [a - lead * b / pivot for a, b in zip(row, top, strict=True)] for lead, *row in rows
        ]
    return result


def paired(first: Value, second: Value) -> list[tuple[Fraction, Fraction]]:
    """The entries that an equation between the two values sets equal."""
    if isinstance(first, Matrix) and not isinstance(second, Matrix):
        second = _like(first, second)
    elif isinstance(second, Matrix) and not isinstance(first, Matrix):
        first = _like(second, first)
    elif isinstance(first, Matrix) and first.shape != second.shape:
        is_same_vector = 1 in first.shape and first.shape == second.shape[::-1]
        if not is_same_vector:
            raise Undecidable("the two sides differ in size")
    return [(scalar(a), scalar(b)) for a, b in zip(entries(first), entries(second), strict=True)]


def _like(matrix: Matrix, number: Value) -> Matrix:
    if number != 0 and matrix.shape[0] != matrix.shape[1]:
        raise Undecidable("one side is a number, and the other is not")
    return matrix.mapped(lambda _: ZERO) + scalar(number)


def close(first: Fraction, second: Fraction) -> bool:
    if first == second:
        return True
    if max(first.denominator, second.denominator) < _INEXACT:
        return False
    return abs(first - second) <= _CLOSE * max(abs(first), abs(second), _CLOSE * 100)


def equal(first: Value, second: Value) -> bool:
    return all(close(a, b) for a, b in paired(first, second))
