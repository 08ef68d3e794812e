"""The values that honest rounding can lead to."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from derive.algebra.expression import Expr, Symbol
from derive.algebra.numbers import decimals, places_for_digits, rounded
from derive.calculation.quantities import TABLE_PLACES, Mistake, Quantity, quantities_in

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
        if low is high and decimals(low, self._places) is not None:
            return Span(low - half_unit, high + half_unit)
        # 8.02496 may be written as 8.025 on the way, and then as 8.03.
        twice = [rounded(rounded(end, self._places + 1), self._places) for end in (low, high)]
        return Span(min(low - half_unit, twice[0]), max(high + half_unit, twice[1]))

    def behind(self, written: Fraction) -> Span:
        """What someone who writes this value may be carrying."""
        is_rounded = decimals(written, self._places) is not None
        places = self._places if is_rounded else self._fewest_places(written)
        half_unit = Fraction(bool(written), 2 * 10**places)
        return Span(written - half_unit, written + half_unit)

    def _computed(self, quantity: Quantity) -> Span:
        if quantity in self._replaced:
            return self._replaced[quantity]
        formula, operands = quantity.formula, quantity.operands
        if formula and (quantity.is_given or any(map(self._moves, operands))):
            return self._over(formula, operands)
        return Span(quantity.value, quantity.value)

    def _moves(self, quantity: Quantity) -> bool:
        low, high = self.carried(quantity)
        return low is not quantity.value or high is not quantity.value

    def carried(self, quantity: Quantity) -> Span:
        """What may go into later steps."""
        span = self._carried.get(quantity) or self._pins.get(quantity)
        if span is None:
            span = self._computed(quantity)
            if quantity.formula or not quantity.is_given:
                lows = self._roundings(span.low, quantity)
                highs = lows if span.high is span.low else self._roundings(span.high, quantity)
                span = Span(min(lows), max(highs))
            self._carried[quantity] = span
        return span

    def _fewest_places(self, value: Fraction) -> int:
        return max(self._places, places_for_digits(value, _LEAST_DIGITS))

    def _roundings(self, value: Fraction, quantity: Quantity) -> list[Fraction]:
        if decimals(value, self._places) is not None:
            return [value]
        least = self._fewest_places(value)
        roundings = [value, *(rounded(value, least + more) for more in range(3))]
        if quantity.is_given:  # a table's entry is honest however many decimals are asked for
            roundings.append(rounded(value, TABLE_PLACES))
        is_tie = decimals(2 * value, least) is not None  # it may go either way
        return [*roundings, 2 * value - roundings[1]] if is_tie else roundings

    def _over(self, formula: Expr, operands: tuple[Quantity, ...]) -> Span:
        """The formula's extremes, which spans this narrow put at their corners."""
        spans = {operand: self.carried(operand) for operand in operands}
        lows: dict[Symbol, Fraction] = {operand: span.low for operand, span in spans.items()}
        moving = [operand for operand, span in spans.items() if span.low is not span.high]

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
