"""One link of a chain: does its right side restate its left, and if not, is that an error?"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property

from derive.checking.judging.cues import Cues
from derive.checking.judging.equations import substituted, under_equations
from derive.checking.judging.findings import CARRIED, HOLDS, Finding
from derive.checking.judging.identities import GENERAL, Trial, assumptions, stages
from derive.checking.judging.numerals import numerals
from derive.checking.judging.rounding import Agreement, Comparison
from derive.checking.judging.scope import Equation, Scope
from derive.checking.judging.world import Stance
from derive.checking.problems.meanings import Meaning
from derive.checking.reading.syntax import MOMENTS, Expr, Name, Number, contains, names_in, walk


@dataclass
class Link:
    """`meanings` are those of the chain's head, if the problem names it."""

    left: Expr
    right: Expr
    scope: Scope
    cues: Cues
    about: bool = False
    is_first: bool = False
    meanings: list[Meaning] = field(default_factory=list)

    @cached_property
    def has_names(self) -> bool:
        return bool(names_in(self.left) or names_in(self.right))

    def uses(self, *ops: str) -> bool:
        return contains(self.left, *ops) or contains(self.right, *ops)

    @cached_property
    def in_matrices(self) -> bool:
        """Whether letters stand for matrices that the page never writes out."""
        if not self.scope.uses_matrices:
            return False
        trial = Trial(self.scope, Stance(matrices=True))
        return trial.can_value(self.left) and trial.can_value(self.right)

    @cached_property
    def valued(self) -> Trial:
        return Trial(self.scope, Stance(matrices=self.in_matrices))

    @cached_property
    def general(self) -> Trial:
        return Trial(self.scope, replace(GENERAL, matrices=self.in_matrices))

    @cached_property
    def _behind(self) -> frozenset[Fraction]:
        problem = self.scope.problem
        return frozenset(problem.values_behind(self.meanings) if problem and self.meanings else ())

    @cached_property
    def _may_be_inexact(self) -> bool:
        """Whether rounding, or anything that the writer has stated, could be at play."""
        if (
            not self.uses("sum", "derivative", *MOMENTS)
            or self.scope.problem
            or self.scope.has_errors
        ):
            return True
        numbers = [each for side in (self.left, self.right) for each, _ in numerals(side)]
        return self.about or any(isinstance(each, Number) and each.places for each in numbers)

    def comparison(self, trial: Trial) -> Comparison:
        return Comparison(self.left, self.right, trial, self.about, self._behind)

    def agreement(self, trial: Trial) -> Agreement | None:
        if trial.holds(self.left, self.right):
            return Agreement.SOUND
        return self.comparison(trial).agreement() if self._may_be_inexact else None

    def general_trials(self) -> Iterator[Trial]:
        for stage in stages(self.left, self.right, self.general):
            yield from assumptions(self.left, self.right, stage)

    def usual_trials(self) -> Iterator[Trial]:
        """Trials under the conventions of regression, alone and beside the page's definitions."""
        for expanded in (frozenset(), None):
            usual = self.general.but(
                expanded=expanded,
                usual=True,
                independent=self.scope.assumes_independence is not False and self._has_samples,
            )
            yield from assumptions(self.left, self.right, usual)

    @cached_property
    def _has_samples(self) -> bool:
        names = names_in(self.left) + names_in(self.right)
        return self.scope.uses_matrices or any(
            n.accent == "bar" or n.base == "β" or set(n.sub) & set("ij") for n in names
        )

    def constrained_trials(self) -> Iterator[tuple[Trial, list[Equation]]]:
        if self.scope.equations and self.has_names:
            yield from under_equations(self.left, self.right, self.general)
            if self.scope.formulas or self.scope.values or self.scope.problem:
                valued = self.valued.but(
                    stale=False, independent=bool(self.scope.assumes_independence)
                )
                yield from under_equations(self.left, self.right, valued)

    @cached_property
    def constrained(self) -> list[tuple[Trial, list[Equation]]]:
        return list(self.constrained_trials())

    def confirmation(self) -> Finding | None:
        """That the link holds, or follows from an earlier error; None if neither can be shown."""
        left, right = self.left, self.right
        agreement = self.agreement(self.valued)
        if agreement is Agreement.SOUND:
            return HOLDS
        if self.has_names and any(trial.holds(left, right) for trial in self.general_trials()):
            return HOLDS
        if self.uses(*MOMENTS, "sum") and not self.meanings:
            for trial in list(assumptions(left, right, self.valued))[1:]:
                agreement = agreement or self.agreement(trial)
        if agreement:
            return HOLDS if agreement is Agreement.SOUND else CARRIED
        return self._by_substitution() or self._by_equations() or self._by_convention()

    def _by_substitution(self) -> Finding | None:
        """The link with the writer's own results, such as a matrix's inverse, put in."""
        for equation in reversed(self.scope.equations) if self.has_names else ():
            left = substituted(self.left, equation.left, equation.right)
            if left is not self.left and (
                agreement := replace(self, left=left).agreement(self.valued)
            ):
                return HOLDS if agreement is Agreement.SOUND and not equation.astray else CARRIED
        return None

    def _by_equations(self) -> Finding | None:
        finding = None
        for trial, equations in self.constrained_trials():
            astray = any(equation.astray for equation in equations)
            if (astray or not (self.meanings and self.is_first)) and not (astray and finding):
                agreement = self.agreement(trial)
                if agreement is Agreement.SOUND and not astray:
                    return HOLDS
                finding = CARRIED if agreement else finding
        return finding

    def _by_convention(self) -> Finding | None:
        is_formula = any(isinstance(each, Name) for each in walk(self.right))
        if self.has_names and (is_formula or not self.scope.problem):
            if any(trial.holds(self.left, self.right) for trial in self.usual_trials()):
                return HOLDS
        return None
