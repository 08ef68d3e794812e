"""A side as a list of numbers that can be compared one by one.

A value is its entries. A line or a quadratic is its coefficients, so that each is rounded on its
own. Anything else is its values at the random points.
"""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, combinations_with_replacement
from math import prod

from derive.checking.evaluating.points import POSITIVE_SEEDS, drawn_value
from derive.checking.evaluating.stances import Mode, Stance
from derive.checking.evaluating.trials import Trial
from derive.checking.evaluating.values import (
    ONE,
    ZERO,
    OutOfDomain,
    Undecidable,
    close,
    entries,
    scalar,
)
from derive.checking.evaluating.world import World
from derive.checking.reading.syntax import Expr, Name

_MOST_SYMBOLS = 8
_MOST_VARIANTS = 40
Edits = Mapping[Expr, Fraction]


class Profiler:
    """With `by_margin`, an interval is its centre and its half-width."""

    def __init__(self, trial: Trial, sides: Iterable[Expr], by_margin: bool = False) -> None:
        self.trial, self.by_margin = trial, by_margin
        self._worlds = {side: self._first_worlds(side) for side in sides}
        worlds = [world for listed in self._worlds.values() for world in listed]
        self.symbols = sorted({name for world in worlds for name in world.drawn})
        is_solved = bool(trial.solution(0))
        self.is_closed = not (self.symbols or is_solved or any(w.sizes for w in worlds))
        self.is_polynomial = (
            not self.is_closed and not is_solved and len(self.symbols) <= _MOST_SYMBOLS
        )
        self.is_polynomial &= not any(world.sizes for world in worlds)
        self.is_polynomial = self.is_polynomial and all(map(self._is_quadratic, self._worlds))

    @property
    def terms(self) -> list[tuple[Name, ...]]:
        """What each coefficient in a polynomial's profile multiplies."""
        singles = [(name,) for name in self.symbols]
        return [(), *singles, *combinations_with_replacement(self.symbols, 2)]

    def _first_worlds(self, side: Expr) -> list[World]:
        worlds: list[World] = []
        while len(worlds) < min(_MOST_VARIANTS, max((w.variants for w in worlds), default=1)):
            worlds.append(self._tried(side, replace(self.trial.stance, variant=len(worlds))))
        return worlds

    def _tried(self, side: Expr, stance: Stance) -> World:
        world = World(self.trial.scope, stance, 0, self.trial.solution(0))
        with suppress(Undecidable):  # another meaning, or the writer's own values, may yet serve
            world.evaluate(side)
        return world

    def stances(self, side: Expr) -> list[Stance]:
        """Each meaning of the side's names, with each set of values that differs for them."""
        worlds = self._worlds[side]
        modes = list(Mode) if any(world.is_personal for world in worlds) else [Mode.TRUE]
        return [replace(world.stance, mode=mode) for mode in modes for world in worlds]

    def parts(self, side: Expr) -> set[Fraction]:
        """The sizes of the side's parts."""
        values = (
            value for stance in self.stances(side) for value in self._tried(side, stance).trace
        )
        return {abs(each) for value in values for each in entries(value) if type(each) is Fraction}

    def profile(self, side: Expr, stance: Stance, edits: Edits) -> list[Fraction]:
        if self.is_closed:
            return self._entries(side, World(self.trial.scope, stance, 0, None, edits))
        if self.is_polynomial:
            return self._coefficients(side, stance, edits)
        profile = []
        for seed in POSITIVE_SEEDS:
            if (cells := self.trial.solution(seed)) is None:
                raise OutOfDomain("the equations above have no solution")
            profile += self._entries(side, World(self.trial.scope, stance, seed, cells, edits))
        return profile

    def _entries(self, side: Expr, world: World) -> list[Fraction]:
        values = list(map(scalar, entries(world.evaluate(side))))
        if self.by_margin and len(values) == 2:
            return [(values[0] + values[1]) / 2, (values[1] - values[0]) / 2]
        return values

    def _coefficients(self, side: Expr, stance: Stance, edits: Edits) -> list[Fraction]:
        def at(cells: dict[Name, Fraction]) -> Fraction:
            cells = dict.fromkeys(self.symbols, ZERO) | cells
            return scalar(World(self.trial.scope, stance, 0, cells, edits).evaluate(side))

        found: dict[tuple[Name, ...], Fraction] = {(): at({})}
        rise = {name: at({name: ONE}) - found[()] for name in self.symbols}
        for name in self.symbols:
            found[name, name] = (at({name: 2 * ONE}) - found[()]) / 2 - rise[name]
            found[name,] = rise[name] - found[name, name]
        for first, second in combinations(self.symbols, 2):
            both = at({first: ONE, second: ONE})
            found[first, second] = both - rise[first] - rise[second] - found[()]
        return [found[term] for term in self.terms]

    def _is_quadratic(self, side: Expr) -> bool:
        stance = self.trial.stance
        try:
            coefficients = self._coefficients(side, stance, {})
            return all(
                close(
                    scalar(World(self.trial.scope, stance, seed).evaluate(side)),
                    sum(
                        (
                            c * prod(drawn_value(name, seed) for name in term)
                            for c, term in zip(coefficients, self.terms, strict=True)
                        ),
                        ZERO,
                    ),
                )
                for seed in (1, 2)
            )
        except Undecidable:
            return False
