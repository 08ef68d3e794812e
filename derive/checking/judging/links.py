"""One link of a chain, and the ways in which it may be tried."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

from derive.checking.evaluating.equations import under_equations
from derive.checking.evaluating.numerals import numerals
from derive.checking.evaluating.rounding import Agreement, Comparison
from derive.checking.evaluating.scope import Equation, Scope
from derive.checking.evaluating.stances import Stance
from derive.checking.evaluating.trials import GENERAL, Trial, assumptions
from derive.checking.evaluating.values import Matrix
from derive.checking.judging.cues import Cues
from derive.checking.problems.meanings import Meaning
from derive.checking.reading.syntax import (
    MOMENTS,
    Expr,
    Name,
    Number,
    contains,
    is_zero,
    names_in,
    rewritten,
)

# How many statements after an equation a name's value may still be a solution of it.
_LONGEST_SOLUTION = 8


@dataclass
class Link:
    """`about` is set after ≈. `meanings` are those of the chain's head, if the problem names it."""

    left: Expr
    right: Expr
    scope: Scope
    cues: Cues
    about: bool = False
    is_first: bool = False
    meanings: list[Meaning] = field(default_factory=list)

    @property
    def sides(self) -> tuple[Expr, Expr]:
        return self.left, self.right

    @cached_property
    def names(self) -> list[Name]:
        return names_in(self.left) + names_in(self.right)

    def uses(self, *ops: str) -> bool:
        return contains(self.left, *ops) or contains(self.right, *ops)

    @cached_property
    def in_matrices(self) -> bool:
        """Whether letters stand for matrices that the page never writes out."""
        trial = Trial(self.scope, Stance(matrices=True))
        if not (self.scope.uses_matrices and all(map(trial.can_value, self.sides))):
            return False
        kinds = {isinstance(trial.at(side).value, Matrix) for side in self.sides}
        is_flexible = any(map(is_zero, self.sides)) or any(name.base == "I" for name in self.names)
        return len(kinds) == 1 or is_flexible

    @cached_property
    def valued(self) -> Trial:
        """With everything that the page and the problem say."""
        return Trial(self.scope, Stance(matrices=self.in_matrices))

    @cached_property
    def fresh(self) -> Trial:
        """Without the values and assumptions that may belong to an earlier example."""
        scope = self.scope
        is_assumed = scope.assumes_independence and scope.independence_age >= scope.topic_start
        return self.valued.but(stale=False, independent=bool(is_assumed))

    @cached_property
    def general(self) -> Trial:
        """With every symbol free."""
        return Trial(self.scope, replace(GENERAL, matrices=self.in_matrices))

    def usual(self) -> Iterator[Trial]:
        """Under the conventions of regression: alone, then beside the page's definitions."""
        has_sample = self.scope.uses_matrices or any(
            name.accent == "bar" or name.base == "β" or {"i", "j"} & set(name.sub)
            for name in self.names
        )
        independent = has_sample and self.scope.assumes_independence is not False
        for expanded in (GENERAL.expanded, None):
            trial = self.general.but(expanded=expanded, usual=True, independent=independent)
            yield from assumptions(*self.sides, trial)

    def constrained(self) -> Iterator[tuple[Trial, list[Equation]]]:
        """Under the equations above, each time with the ones that are taken as given."""
        scope = self.scope
        is_definition = self.is_first and isinstance(self.left, Name)
        is_far = scope.age - scope.last_equation > _LONGEST_SOLUTION
        if scope.equations and self.names and not (is_definition and is_far):
            yield from under_equations(*self.sides, self.general)
            if scope.formulas or scope.values or scope.problem:
                yield from under_equations(*self.sides, self.fresh)

    def comparison(self, trial: Trial) -> Comparison:
        problem = self.scope.problem
        behind = problem.values_behind(self.meanings) if problem else frozenset()
        return Comparison(*self.sides, trial, self.about, behind)

    def agreement(self, trial: Trial) -> Agreement | None:
        if trial.holds(*self.sides):
            return Agreement.SOUND
        if not self._may_be_inexact:
            return None
        agreement = self.comparison(trial).agreement()
        if agreement or not (self.meanings and trial.stance.valued):
            return agreement
        known = {name: self.scope.values[name] for name in self.names if name in self.scope.values}
        spelled_out = {name: each.written for name, each in known.items() if not each.astray}
        if not spelled_out:
            return None
        # The writer's own names stand for rounded numbers, which may be as far out as any others.
        right = rewritten(
            self.right, lambda part: spelled_out.get(part) if isinstance(part, Name) else None
        )
        return replace(self, right=right).comparison(trial).agreement()

    @cached_property
    def _may_be_inexact(self) -> bool:
        """Whether rounding, or an earlier error, could be at play."""
        if self.about or self.scope.problem or self.scope.has_errors:
            return True
        numbers = (each for side in self.sides for each, _ in numerals(side))
        has_decimals = any(isinstance(each, Number) and each.places for each in numbers)
        return has_decimals or not self.uses("sum", "derivative", "transpose", *MOMENTS)
