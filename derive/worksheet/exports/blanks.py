"""A numeric answer as labelled blanks of one number each, which is all that a form can mark."""

from dataclasses import dataclass
from fractions import Fraction
from math import ceil, floor

from derive.algebra.numbers import decimals, fixed, rounded
from derive.calculation.compounds import Interval, Linear, Matrix
from derive.calculation.quantities import Mistake
from derive.calculation.tolerance import Span
from derive.documents.tree import Inlines, Math
from derive.exercises.exercise import Answer
from derive.exercises.scheme import PartScheme

# The ends of a span are written with this many more decimals than the answer.
_SPARE_PLACES = 4


@dataclass(slots=True)
class Blank:
    """`key` and the values in `wrong` are rounded as asked. Every number here is a decimal.

    A typed number shows a mistake if it is within `reach` of that mistake's value.
    """

    label: Inlines
    key: Fraction
    accepted: Span
    wrong: dict[Mistake, Fraction]
    reach: Fraction

    @property
    def telling(self) -> dict[Mistake, Fraction]:
        """The mistakes that spoil this number; one may spoil a line's slope alone."""
        return {each: value for each, value in self.wrong.items() if not self.accepted.holds(value)}


def blanks_of(scheme: PartScheme) -> list[Blank]:
    """There are none where the answer is a choice, a formula or text."""
    places, blanks = scheme.places, []
    scale = 10 ** (places + _SPARE_PLACES)
    labels = _labels(scheme.part.answer)
    for index, (quantity, span) in enumerate(zip(scheme.quantities, scheme.accepted, strict=True)):
        key = rounded(quantity.value, places)
        low, high = floor(span.low * scale), ceil(span.high * scale)
        accepted = Span(Fraction(low, scale), Fraction(high, scale))
        wrong = {each: rounded(values[index], places) for each, values in scheme.wrong.items()}
        blanks.append(Blank(labels[index], key, accepted, wrong, accepted.reach_from(key)))
    return blanks


def _labels(answer: Answer) -> list[Inlines]:
    match answer:
        case Interval():
            return [["Lower end"], ["Upper end"]]
        case Linear():
            return [
                ["Coefficient of ", Math(name)] if name else ["Constant term"]
                for _, name in answer.terms
            ]
        case Matrix():
            return [
                [f"Row {row}, column {column}"]
                for row, entries in enumerate(answer.rows, start=1)
                for column in range(1, len(entries) + 1)
            ]
    return [["Answer"]]


def in_full(decimal: Fraction) -> str:
    """Every digit, with no exponent and no separator."""
    return fixed(decimal, decimals(decimal, 40) or 0)
