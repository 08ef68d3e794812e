"""The values that honest rounding can lead to."""

from collections.abc import Iterable, Mapping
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
    """Any intermediate value may be carried exactly, or rounded to `places` decimals or more."""

    def __init__(self, places: int) -> None:
        self._places = places
        self._carried: dict[Quantity, Span] = {}  # each after its operands
        self._pins: Mapping[Quantity, Span] = {}
        self._replaced: dict[Quantity, Span] = {}

    def holding(self, pins: Mapping[Quantity, Span]) -> "Tolerance":
        """The same, for someone who carries these values on in place of the true ones."""
        return self._changed({**self._pins, **pins}, {})

    def making(self, mistake: Mistake, at: Iterable[Quantity]) -> "Tolerance":
        """The same, for someone who makes the mistake at these quantities."""
        wrong = {quantity: quantity.mistakes[mistake] for quantity in at}
        spans = {q: self._over(formula, quantities_in(formula)) for q, formula in wrong.items()}
        return self._changed(self._pins, spans)

    def _changed(
        self, pins: Mapping[Quantity, Span], replaced: dict[Quantity, Span]
    ) -> "Tolerance":
        changed = Tolerance(self._places)
        changed._pins, changed._replaced = pins, replaced
        moved = {*pins, *replaced}
        for quantity, span in self._carried.items():
            if quantity in moved or not moved.isdisjoint(quantity.operands):
                moved.add(quantity)
            else:
                changed._carried[quantity] = span
        return changed

    def accepted(self, quantity: Quantity) -> Span:
        """What may be written as the answer."""
        if quantity in self._pins:
            return self._pins[quantity]
        low, high = self._computed(quantity)
        half_unit = Fraction(1, 2 * 10**self._places)
        return Span(low - half_unit, high + half_unit)

    def behind(self, written: Fraction) -> Span:
        """What someone who writes this value may be carrying."""
        half_unit = Fraction(bool(written), 2 * 10 ** self._fewest_places(written))
        return Span(written - half_unit, written + half_unit)

    def _computed(self, quantity: Quantity) -> Span:
        if quantity in self._replaced:
            return self._replaced[quantity]
        operands = quantity.operands
        is_unmoved = not quantity.is_given and all(
            self.carried(operand).low is operand.value is self.carried(operand).high
            for operand in operands
        )
        if quantity.formula is None or is_unmoved:
            return Span(quantity.value, quantity.value)
        return self._over(quantity.formula, operands)

    def carried(self, quantity: Quantity) -> Span:
        """What may go into later steps."""
        span = self._carried.get(quantity) or self._pins.get(quantity)
        if span is None:
            span = self._computed(quantity)
            if quantity.formula or not quantity.is_given:
                values = [each for end in dict.fromkeys(span) for each in self._roundings(end)]
                span = Span(min(values), max(values))
            self._carried[quantity] = span
        return span

    def _fewest_places(self, value: Fraction) -> int:
        return max(self._places, places_for_digits(value, _LEAST_DIGITS))

    def _roundings(self, value: Fraction) -> list[Fraction]:
        if decimals(value, self._places) is not None:
            return [value]
        least = self._fewest_places(value)
        nudge = Fraction(1, 10 ** (least + 30))  # a tie may go either way
        is_tie = decimals(value, least + 1) == least + 1
        ties = [rounded(value + side, least) for side in (nudge, -nudge) if is_tie]
        return [value, *ties, *(rounded(value, least + more) for more in range(3))]

    def _over(self, formula: Expr, operands: tuple[Quantity, ...]) -> Span:
        """The formula's extremes, which spans this narrow put at their corners."""
        spans = {operand: self.carried(operand) for operand in operands}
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
