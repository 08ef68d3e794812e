"""Whether two formulas are equal, by exact evaluation at random points."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from derive.checking.evaluating.moments import variables_of
from derive.checking.evaluating.points import (
    FRACTION_SEED,
    OTHER_SEED,
    PLAIN_SEED,
    POSITIVE_SEEDS,
    SEEDS,
)
from derive.checking.evaluating.scope import Formula, Scope, family
from derive.checking.evaluating.stances import Stance
from derive.checking.evaluating.values import OutOfDomain, Undecidable, Value, equal
from derive.checking.evaluating.world import World
from derive.checking.reading.syntax import MOMENTS, Expr, Name, contains

# For a seed, the values that some equations force on their unknowns; None if there are none.
Solution: TypeAlias = Callable[[int], Mapping[Name, Fraction] | None]

GENERAL = Stance(expanded=frozenset(), valued=False)
_MOST_STAGES = 6


def unconstrained(_: int) -> Mapping[Name, Fraction]:
    return {}


class Outcome(NamedTuple):
    value: Value
    world: World

    @property
    def symbols(self) -> frozenset[Name]:
        """The free symbols that the value rests on, each without its running subscripts."""
        names = (each for cell in self.world.drawn for each in variables_of(cell))
        return frozenset(map(self._symbol, names))

    def depends_on(self, symbol: Name, side: Expr) -> bool:
        """False if the symbol cancels out of the side."""
        world = self.world
        cells = {
            cell: value * value + 1
            for cell, value in world.drawn.items()
            if symbol in map(self._symbol, variables_of(cell))
        }
        try:
            moved = World(world.scope, world.stance, world.seed, {**world.cells, **cells})
            return not equal(moved.evaluate(side), self.value)
        except Undecidable:
            return True

    def _symbol(self, name: Name) -> Name:
        scope = self.world.scope
        is_summed = name.base in scope.shapes and (scope.runs_indices or name.base not in "βγ")
        is_data = is_summed or self.world.stance.matrices
        labels = (
            "i" if is_data and part.isdecimal() else part for part in name.sub if part[0] != "("
        )
        return family(name._replace(sub=tuple(labels)))

    @property
    def is_closed(self) -> bool:
        return not self.world.drawn and not self.world.sizes


@dataclass(frozen=True, slots=True)
class Trial:
    """One way of looking at an equation: a stance, and the equations that are taken as given."""

    scope: Scope
    stance: Stance
    solution: Solution = unconstrained

    def but(self, **changes: object) -> "Trial":
        return Trial(self.scope, replace(self.stance, **changes), self.solution)  # type: ignore[arg-type]

    def at(self, expr: Expr, seed: int = PLAIN_SEED) -> Outcome:
        cells = self.solution(seed)
        if cells is None:
            raise OutOfDomain("the equations above have no solution")
        key, known = (expr, self.stance, seed, self.solution), self.scope.outcomes
        if key not in known:
            world = World(self.scope, self.stance, seed, cells)
            known[key] = Outcome(world.evaluate(expr), world)
        outcome: Outcome = known[key]
        return outcome

    def can_value(self, expr: Expr) -> bool:
        try:
            self.at(expr)
        except Undecidable:
            return False
        return True

    def symbols(self, *sides: Expr) -> frozenset[Name]:
        return frozenset(
            name for side in sides if self.can_value(side) for name in self.at(side).symbols
        )

    def shares_symbols(self, left: Expr, right: Expr) -> bool:
        """Whether both sides have values, which rest on the very same symbols."""
        if not (self.can_value(left) and self.can_value(right)):
            return False
        first, second = self.at(left), self.at(right)
        return not any(
            own.depends_on(symbol, side)
            for own, other, side in ((first, second, left), (second, first, right))
            for symbol in sorted(own.symbols - other.symbols)
        )

    def is_closed(self, expr: Expr) -> bool:
        return self.can_value(expr) and self.at(expr).is_closed

    def is_constant(self, expr: Expr) -> bool:
        """Whether it has one value, if only because its symbols cancel or are solved for."""
        try:
            first = self.at(expr)
            if first.world.drawn and contains(expr, "abs", "min", "max"):
                return False  # it may turn where no point lies
            is_plain = first.is_closed and not first.world.cells
            others = (self.at(expr, seed).value for seed in (OTHER_SEED, FRACTION_SEED))
            return is_plain or all(equal(first.value, each) for each in others)
        except Undecidable:
            return False

    def pairs(
        self, left: Expr, right: Expr, seeds: tuple[int, ...] = SEEDS
    ) -> Iterator[tuple[Outcome, Outcome]]:
        """Both sides at three points; at one if they have no free symbol."""
        if contains(left, "exp") or contains(right, "exp"):
            seeds = (FRACTION_SEED, *seeds[1:])
        wanted, failure = len(seeds), None
        for seed in dict.fromkeys((*seeds, *POSITIVE_SEEDS)):
            try:
                pair = self.at(left, seed), self.at(right, seed)
            except OutOfDomain as error:
                failure = error
                continue
            yield pair
            wanted -= 1
            is_closed = pair[0].is_closed and pair[1].is_closed and not pair[0].world.cells
            if not wanted or is_closed:
                return
        if failure and wanted > 1:
            raise failure

    def holds(self, left: Expr, right: Expr, seeds: tuple[int, ...] = SEEDS) -> bool:
        try:
            return all(equal(a.value, b.value) for a, b in self.pairs(left, right, seeds))
        except Undecidable:
            return False


def stages(left: Expr, right: Expr, trial: Trial) -> Iterator[Trial]:
    """The trial with more and more of the page's definitions put in.

    Those that only one side uses come first: a step puts in a definition or two, and leaves alone
    the symbols that both sides share.
    """
    expanded: frozenset[Formula] = frozenset()
    for _ in range(_MOST_STAGES):
        stage = trial.but(expanded=expanded)
        yield stage
        pending = [_pending(side, stage) for side in (left, right)]
        candidates = pending[0] ^ pending[1] or pending[0]
        if not candidates:
            return
        expanded |= {max(candidates, key=lambda formula: (formula.age, formula.head))}
    every = {formula for listed in trial.scope.formulas.values() for formula in listed}
    if models := {each for each in every if each.head.base in ("y", "Y") and not each.head.accent}:
        yield trial.but(expanded=frozenset(every - models))
    yield trial.but(expanded=None)


def _pending(side: Expr, trial: Trial) -> set[Formula]:
    if trial.can_value(side):
        return trial.at(side).world.pending
    world = World(trial.scope, trial.stance)
    with suppress(Undecidable):  # it may be for want of these very definitions
        world.evaluate(side)
    return world.pending


def assumptions(left: Expr, right: Expr, trial: Trial) -> Iterator[Trial]:
    """The trial as it is, and then with what the page's words allow."""
    yield trial
    if trial.scope.assumes_independence and any(contains(e, *MOMENTS) for e in (left, right)):
        trial = trial.but(independent=True)
        yield trial
    if trial.scope.assumes_balance:
        yield trial.but(balanced=True)
    if trial.scope.has_indicators and any(contains(side, "pow") for side in (left, right)):
        yield trial.but(binary=True)


def are_identical(left: Expr, right: Expr, scope: Scope) -> bool:
    """Raises Undecidable if either side has no value."""
    return all(equal(a.value, b.value) for a, b in Trial(scope, GENERAL).pairs(left, right))
