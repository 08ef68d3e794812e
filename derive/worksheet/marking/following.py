"""Following one student's numbers through an exercise, by the calculation that the key stores."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache, cached_property
from itertools import combinations, product

import msgspec

from derive.algebra.expression import Operation
from derive.algebra.numbers import decimals, rounded
from derive.calculation.quantities import Mistake, Quantity, lineage, quantities_in
from derive.calculation.storage import unpack
from derive.calculation.tolerance import Span, Tolerance
from derive.worksheet.key import StoredExercise, StoredMistake, StoredPart
from derive.worksheet.marking.marks import Finding, Verdict
from derive.worksheet.marking.triviality import is_trivial

Pins = dict[Quantity, Span]

# Past this many earlier errors, a part is tried with one, all but one, or all of them.
_MOST_COMBINED = 4


@dataclass(slots=True)
class _Route:
    """The values that a student may have started a part from, and the parts that they are from."""

    parts: list[str] = field(default_factory=list)
    pins: Pins = field(default_factory=dict)


@dataclass
class _Answer:
    part: StoredPart
    quantities: list[Quantity]
    values: Sequence[Fraction]

    @cached_property
    def steps(self) -> list[Quantity]:
        return lineage(self.quantities)

    def steps_after(self, pins: Pins) -> list[Quantity]:
        """The steps that are still to be worked out, the last first."""
        needed, steps = set(self.quantities), []
        for step in reversed(self.steps):
            if step in needed and step not in pins:
                steps.append(step)
                needed.update(step.operands)
        return steps

    def fits(self, tolerance: Tolerance) -> bool:
        try:
            spans = [tolerance.accepted(quantity) for quantity in self.quantities]
        except ArithmeticError:
            return False
        ordered = sorted(spans) if self.part.form == "interval" else spans
        return all(map(Span.holds, ordered, self.values))


class Follower:
    """Judges an exercise's numerical parts. They must come in the order asked."""

    def __init__(self, exercise: StoredExercise) -> None:
        self._exercise = exercise
        self._mistakes = [Mistake(each.id, each.feedback) for each in exercise.mistakes]
        self._tolerance = cache(Tolerance)
        self._right: dict[int, Fraction] = {}  # by position: right answers need no steps unpacked
        self._errors: list[_Route] = []

    @cached_property
    def _steps(self) -> list[Quantity]:
        return unpack(msgspec.json.decode(self._exercise.steps), self._mistakes)

    def judge(self, part: StoredPart, values: Sequence[Fraction]) -> Finding:
        triples = zip(part.steps, values, part.accepted, strict=True)
        right = {at: v for at, v, (low, high) in triples if low <= _as_stored(v) <= high}
        finding = Finding(Verdict.RIGHT)
        if not right.keys() >= set(part.steps):
            answer = _Answer(part, [self._steps[at] for at in part.steps], values)
            finding, pins = self._explain(answer)
            behind = self._tolerance(part.places).behind
            for at, value in zip(part.steps, values, strict=True):
                if at not in right:
                    pins |= {q: behind(v) for q, v in _implied(self._steps[at], value)}
            self._errors.append(_Route([part.id], pins))
        self._right |= right
        return finding

    def _explain(self, answer: _Answer) -> tuple[Finding, Pins]:
        """How the answer came about, and the wrong values on its way that no part asks for."""
        sound = self._tolerance(answer.part.places)
        for quantity in answer.quantities:
            sound.carried(quantity)  # worked out once here, and shared by every route
        routes = [(r, sound.holding(r.pins) if r.pins else sound) for r in self._routes(answer)]
        note = ""
        for route in (route for route, tolerance in routes[1:] if answer.fits(tolerance)):
            if not route.parts:
                return Finding(Verdict.RIGHT), {}
            try:
                if not is_trivial(answer.quantities, _middles(route.pins)):
                    return Finding(Verdict.FOLLOW_THROUGH, follows=route.parts), {}
            except ArithmeticError:
                continue
            note = "It follows from an earlier error, but that error left nothing to work out here."
        targets = [self._mistakes[wrong.mistake] for wrong in answer.part.wrong]
        others = [mistake for mistake in self._mistakes if mistake not in targets]
        for (route, tolerance), suspects in product(routes, (targets, others)):
            if found := dict(_diagnoses(answer, route, tolerance, suspects)):
                named = [StoredMistake(each.id, each.feedback) for each in found]
                return Finding(Verdict.WRONG, named, route.parts, note), next(iter(found.values()))
        return Finding(Verdict.WRONG, note=note or _rounding_note(answer)), {}

    def _routes(self, answer: _Answer) -> Iterator[_Route]:
        """From the givens alone, then from ever more of what the student has written."""
        yield _Route()
        if not self._errors and not self._right:
            return
        used = answer.steps
        instead = [q for step in used for f in step.mistakes.values() for q in quantities_in(f)]
        reach = {*used, *lineage(instead)}
        errors = [error for error in self._errors if not reach.isdisjoint(error.pins)]
        right = {self._steps[at]: Span(value, value) for at, value in self._right.items()}
        right = {q: span for q, span in right.items() if q in reach and q not in answer.quantities}
        if any(span.low != quantity.value for quantity, span in right.items()):
            yield _Route(pins=right)
        count = len(errors)
        for size in range(1, count + 1) if count <= _MOST_COMBINED else (1, count - 1, count):
            yield from map(_joined, combinations(errors, size))
        if errors and right:
            yield _joined([*errors, _Route(pins=right)])


def _diagnoses(
    answer: _Answer, route: _Route, tolerance: Tolerance, suspects: Sequence[Mistake]
) -> Iterator[tuple[Mistake, Pins]]:
    """Each mistake that gives the answer: made wherever it can be, or in one place."""
    steps = [step for step in answer.steps_after(route.pins) if step.mistakes]
    for mistake in suspects:
        sites = [step for step in steps if mistake in step.mistakes]
        for at in [sites, *([site] for site in sites)] if len(sites) > 1 else [sites]:
            try:
                if at and answer.fits(mistaken := tolerance.making(mistake, at)):
                    yield mistake, {site: mistaken.carried(site) for site in at}
                    break
            except ArithmeticError:
                continue


def _as_stored(value: Fraction) -> float:
    """The key's bounds are floats, so an answer on a bound must be rounded as they were."""
    return float(value) if abs(value) < 10**300 else math.inf


def _joined(routes: Sequence[_Route]) -> _Route:
    pins = {quantity: span for route in routes for quantity, span in route.pins.items()}
    return _Route([part for route in routes for part in route.parts], pins)


def _middles(pins: Pins) -> dict[Quantity, Fraction]:
    return {quantity: (low + high) / 2 for quantity, (low, high) in pins.items()}


def _implied(quantity: Quantity, value: Fraction) -> Iterator[tuple[Quantity, Fraction]]:
    """A written value also fixes the same quantity under another name, and a root its square."""
    yield quantity, value
    match quantity.formula:
        case Quantity() as same:
            yield from _implied(same, value)
        case Operation(operator="sqrt", operands=(Quantity() as square,)):
            yield from _implied(square, value**2)


def _rounding_note(answer: _Answer) -> str:
    places = answer.part.places
    is_cut_short = all(
        (typed := decimals(value, places)) is not None and rounded(quantity.value, typed) == value
        for quantity, value in zip(answer.quantities, answer.values, strict=True)
    )
    return "It has fewer decimal places than the sheet asks for." if is_cut_short else ""
