"""The values that honest rounding can lead to."""

from collections.abc import Mapping
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from derive.algebra.expression import Expr, Symbol
from derive.algebra.numbers import decimals, places_for_digits, rounded
from derive.calculation.quantities import Mistake, Quantity, quantities_in

_LEAST_DIGITS = 2  # cutting 0.0425 to 0.04 is not honest rounding
_MOST_CORNERS = 6


class Span(NamedTuple):
    low: Fraction
    high: Fraction

    def holds(self, value: Fraction) -> bool:
        return self.low <= value <= self.high

    def reach_from(self, centre: Fraction) -> Fraction:
        return max(centre - self.low, self.high - centre)


class Tolerance:
    """Any intermediate value may be carried exactly, or rounded to `places` decimals or more.

    `pins` and `mistake` are as for `Evaluation`.
    """

    def __init__(
        self,
        places: int,
        pins: Mapping[Quantity, Fraction] | None = None,
        mistake: Mistake | None = None,
    ) -> None:
        self._places, self._mistake = places, mistake
        self._carried: dict[Quantity, Span] = {q: Span(v, v) for q, v in (pins or {}).items()}
        self._sound = Tolerance(places, pins) if mistake else self

    def accepted(self, quantity: Quantity) -> Span:
        """What may be written as the answer."""
        low, high = self._computed(quantity)
        half_unit = Fraction(1, 2 * 10**self._places)
        return Span(low - half_unit, high + half_unit)

    def _computed(self, quantity: Quantity) -> Span:
        if self._mistake and (wrong := quantity.mistakes.get(self._mistake)):
            return self._sound._over(wrong, quantities_in(wrong))
        operands = quantity.operands
        is_unmoved = not quantity.is_given and all(
            self._carry(operand).low is operand.value is self._carry(operand).high
            for operand in operands
        )
        if quantity.formula is None or is_unmoved:
            return Span(quantity.value, quantity.value)
        return self._over(quantity.formula, operands)

    def _carry(self, quantity: Quantity) -> Span:
        span = self._carried.get(quantity)
        if span is None:
            span = self._computed(quantity)
            if quantity.formula or not quantity.is_given:
                values = [each for end in dict.fromkeys(span) for each in self._roundings(end)]
                span = Span(min(values), max(values))
            self._carried[quantity] = span
        return span

    def _roundings(self, value: Fraction) -> list[Fraction]:
        if decimals(value, self._places) is not None:
            return [value]
        least = max(self._places, places_for_digits(value, _LEAST_DIGITS))
        nudge = Fraction(1, 10 ** (least + 30))  # a tie may go either way
        is_tie = decimals(value, least + 1) == least + 1
        ties = [rounded(value + side, least) for side in (nudge, -nudge) if is_tie]
        return [value, *ties, *(rounded(value, least + more) for more in range(3))]

    def _over(self, formula: Expr, operands: tuple[Quantity, ...]) -> Span:
        """The formula's extremes, which spans this narrow put at their corners."""
        spans = {operand: self._carry(operand) for operand in operands}
        lows: dict[Symbol, Fraction] = {operand: span.low for operand, span in spans.items()}
        moving = [operand for operand, span in spans.items() if span.low != span.high]

        def at(raised: list[Quantity]) -> Fraction:
            return formula.evaluate((lows | {q: spans[q].high for q in raised}).__getitem__)

        if len(moving) <= _MOST_CORNERS:
            choices = product((False, True), repeat=len(moving))
            corners = [[q for q, up in zip(moving, ups, strict=True) if up] for ups in choices]
        else:
            rising = [operand for operand in moving if at([operand]) > at([])]
            corners = [rising, [operand for operand in moving if operand not in rising]]
        values = [at(corner) for corner in corners]
        return Span(min(values), max(values))
