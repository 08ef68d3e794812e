"""An exercise's marking scheme: what counts as right, and what each targeted mistake gives."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations
from operator import le, sub

from derive.algebra.numbers import rounded
from derive.calculation.compounds import Result, quantities_of
from derive.calculation.quantities import Evaluation, Mistake, Quantity, lineage
from derive.calculation.tolerance import Span, Tolerance
from derive.exercises.exercise import Exercise, Part

# A key is built to end early, but a mistake's steps get rounded: its answers spread this much more.
_SPREAD_IN_LAST_STEP, _SPREAD_FROM_EARLIER_STEPS = 3, 40


@dataclass(slots=True)
class PartScheme:
    """The lists run over the numbers of the answer; they are empty where it has none."""

    name: str
    part: Part
    places: int
    quantities: list[Quantity]
    accepted: list[Span]
    wrong: dict[Mistake, list[Fraction]]

    @property
    def reaches(self) -> list[Fraction]:
        """How far honest rounding can take each number from the key."""
        pairs = zip(self.quantities, self.accepted, strict=True)
        return [span.reach_from(quantity.value) for quantity, span in pairs]


@dataclass(slots=True)
class Scheme:
    """`flaws` are the guarantees that these numbers break; `attempts` counts the draws made."""

    parts: list[PartScheme]
    flaws: list[str]
    attempts: int = 1


def scheme_for(exercise: Exercise, places: int) -> Scheme:
    """A target that marking could not tell from the key is named as a flaw, and left out."""
    tolerances: dict[int, Tolerance] = {}
    targets = {mistake for part in exercise.parts.values() for mistake in part.targets}
    evaluations = {mistake: Evaluation(mistake=mistake) for mistake in targets}
    scheme = Scheme([], [])
    for name, part in exercise.parts.items():
        asked = places if part.places is None else part.places
        quantities = quantities_of(part.answer) if isinstance(part.answer, Result) else []
        tolerance = tolerances.get(asked) or tolerances.setdefault(asked, Tolerance(asked))
        accepted = [tolerance.accepted(quantity) for quantity in quantities]
        marked = PartScheme(name, part, asked, quantities, accepted, {})
        flaws = []
        for mistake in part.targets:
            try:
                marked.wrong[mistake] = [evaluations[mistake](each) for each in quantities]
            except ArithmeticError:
                flaws.append(f"the mistake {mistake.id} gives no answer")
        if any(each.value and not rounded(each.value, asked) for each in quantities):
            flaws.append(f"the answer rounds to zero at {asked} decimal places")
        flaws += _collisions(marked, tolerance)
        scheme.flaws += [f"part '{name}': {flaw}" for flaw in flaws]
        scheme.parts.append(marked)
    return scheme


def _is_taken_for(marked: PartScheme, made: Mistake, other: Mistake, tolerance: Tolerance) -> bool:
    """Whether honest rounding after the `other` mistake can reach the answer that `made` gives."""
    sites = [each for each in lineage(marked.quantities) if other in each.mistakes]
    spans = map(tolerance.making(other, sites).accepted, marked.quantities)
    return all(map(Span.holds, spans, (rounded(v, marked.places) for v in marked.wrong[made])))


def _collisions(marked: PartScheme, tolerance: Tolerance) -> list[str]:
    if not marked.wrong:
        return []
    key = [float(quantity) for quantity in marked.quantities]
    wrong = {mistake: list(map(float, values)) for mistake, values in marked.wrong.items()}
    margins = [
        2.002 * max(v - float(low), float(high) - v)
        for v, (low, high) in zip(key, marked.accepted, strict=True)
    ]

    def collide(
        first: Sequence[float], second: Sequence[float], within: list[float] = margins
    ) -> bool:
        return all(map(le, map(abs, map(sub, first, second)), within))

    def are_confused(first: Mistake, second: Mistake) -> bool:
        are_last = all(first in q.mistakes and second in q.mistakes for q in marked.quantities)
        spread = _SPREAD_IN_LAST_STEP if are_last else _SPREAD_FROM_EARLIER_STEPS
        if not collide(wrong[first], wrong[second], [spread * margin for margin in margins]):
            return False
        return (
            collide(wrong[first], wrong[second])
            or _is_taken_for(marked, first, second, tolerance)
            or _is_taken_for(marked, second, first, tolerance)
        )

    flaws = []
    for mistake, values in wrong.items():
        if collide(values, key):
            flaws.append(f"the mistake {mistake.id} gives the same answer as the key")
            del marked.wrong[mistake]
    return flaws + [
        f"the mistakes {first.id} and {second.id} give the same answer"
        for first, second in combinations(marked.wrong, 2)
        if first.id != second.id and are_confused(first, second)
    ]
