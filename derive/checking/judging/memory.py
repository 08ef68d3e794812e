"""What a finished chain leaves behind for the lines below it."""

from fractions import Fraction
from typing import TYPE_CHECKING

from derive.checking.judging.cues import Cues
from derive.checking.judging.definitions import Subject, subject_of
from derive.checking.judging.failures import is_zero
from derive.checking.judging.findings import Verdict
from derive.checking.judging.identities import GENERAL, Trial, stages
from derive.checking.judging.numerals import numerals, significant
from derive.checking.judging.profiles import Profiler
from derive.checking.judging.scope import Equation, Formula, Known, Scope, Source, X, family
from derive.checking.judging.values import Undecidable, Value, close, entries
from derive.checking.judging.world import Mode, Stance, World
from derive.checking.reading.display import show
from derive.checking.reading.syntax import (
    Expr,
    Name,
    Number,
    constant,
    contains,
    is_op,
    names_in,
    rewritten,
)

if TYPE_CHECKING:
    from derive.checking.judging.chains import Chain

_SOURCES_KEPT = 3


def repaired(side: Expr, scope: Scope) -> Expr:
    """The side with the right values in place of numbers copied from the writer's errors.

    A single digit, or a number that was also right somewhere, is too likely a coincidence.
    """
    if not scope.has_errors:
        return side
    fixes: dict[Expr, Expr] = {}
    for numeral, value in numerals(side):
        right = [each.value for each in scope.sources.get(value, ()) if each.corrects]
        is_telling = not isinstance(numeral, Number) or significant(numeral) > 1 or numeral.places
        if right and is_telling and value not in scope.exact:
            fixes[numeral] = constant(right[0])
    return rewritten(side, fixes.get) if fixes else side


class Memory:
    def __init__(self, scope: Scope, cues: Cues) -> None:
        self.scope, self.cues = scope, cues
        self.trial = Trial(scope, Stance(stale=False))

    def keep(self, chain: "Chain") -> None:
        assert chain.first is not None
        head, last = chain.sides[0], chain.sides[-1]
        self.scope.has_errors |= chain.astray
        self._keep_numbers(chain)
        if chain.meanings:
            if chain.first.assumed:
                self._keep_equation(head, last, False)
            else:
                self._pin(chain)
            return
        subject = subject_of(head, World(self.scope))
        if subject and (
            self._is_circular(subject, chain.sides[1]) or (self.cues.supposes and is_zero(last))
        ):
            subject = None if not self.cues.supposes else subject
            if subject:
                return
        if subject and any(contains(side, "dots") for side in chain.sides):
            return
        if subject:
            self._define(subject, chain)
        elif (
            is_op(head, "sum")
            and self._is_closed(last)
            and not is_zero(last)
            and not self.scope.problem
        ):
            self.scope.has_totals = True
            self._keep_value(Subject(show(head)), chain)
        if not subject and (
            chain.first.assumed or chain.first.verdict is not Verdict.OK or self._is_step(chain)
        ):
            if chain.first.verdict is not Verdict.UNCHECKED or not contains(head, "derivative"):
                self._keep_equation(head, last, chain.astray)
        elif subject and isinstance(head, Name) and head.accent == "bar" and is_zero(last):
            self.scope.values.pop(head, None)
            self._keep_equation(head, last, False)
        for left, right in chain.premises:
            if left is not head:
                self._keep_premise(left, right, chain.astray)

    def _is_step(self, chain: "Chain") -> bool:
        return not self.trial.holds(chain.sides[0], chain.sides[-1]) and not any(trial.holds(chain.sides[0], chain.sides[1]) for trial in stages(chain.sides[0], chain.sides[1], Trial(self.scope, GENERAL)))

    def _is_closed(self, side: Expr) -> bool:
        return self.trial.can_value(side) and self.trial.at(side).is_closed

    def _is_circular(self, subject: Subject, body: Expr) -> bool:
        key = subject.key
        return isinstance(key, Name) and family(key) in map(family, names_in(body))

    def _keep_equation(self, left: Expr, right: Expr, astray: bool) -> None:
        if names_in(left) or names_in(right):
            self.scope.equations.append(Equation(left, right, astray))
            self.scope.last_equation = self.scope.age

    def _keep_premise(self, left: Expr, right: Expr, astray: bool) -> None:
        for side, body in ((right, left), (left, right)):
            subject = subject_of(side, World(self.scope))
            if subject and isinstance(subject.key, Name) and not self._is_circular(subject, body):
                if not self.scope.formula_for(subject.key) and names_in(body):
                    solved = subject.solved(body)
                    self.scope.define(Formula(subject.key, subject.parameters, solved, solved))
                    return
        if is_zero(right):
            self._keep_equation(left, right, astray)

    # Names

    def _define(self, subject: Subject, chain: "Chain") -> None:
        assert chain.first is not None
        key, sides = subject.key, chain.sides
        is_restated = not chain.first.assumed and chain.first.verdict is not Verdict.UNCHECKED
        has_value = self._is_closed(sides[-1]) and X not in names_in(sides[-1])
        is_pattern = isinstance(key, Name) and (family(key) != key or bool(subject.parameters))
        values = self._values(subject, chain) if has_value and not is_pattern else None
        bodies = [side for side in sides[1:] if names_in(side) or is_pattern]
        if (
            isinstance(key, Name)
            and bodies
            and not (is_restated and self.scope.formula_for(key) and not chain.astray)
        ):
            true: Expr | None = bodies[-1]
            if chain.astray:
                true = chain.origin if chain.origin is not sides[0] else None
            self.scope.define(
                Formula(
                    key,
                    subject.parameters,
                    true and subject.solved(true),
                    subject.solved(bodies[-1]),
                )
                if chain.astray or subject.power
                else Formula(key, subject.parameters, bodies[-1], bodies[-1])
            )
        elif isinstance(key, Name) and not is_restated and not bodies:
            self.scope.forget(key)
        if values:
            self._keep_known(key, values)

    def _values(self, subject: Subject, chain: "Chain") -> Known:
        own = self.trial.but(mode=Mode.OWN).at(subject.solved(chain.sides[-1])).value
        true = self._true_value(chain)
        if true is not None and subject.power:
            true = self.trial.at(subject.solved(constant(true))).value
        true = own if true is None else true
        is_misled = (
            bool(names_in(chain.sides[-1]))
            and self.scope.has_errors
            and own != self.trial.but(mode=Mode.ROUNDED).at(subject.solved(chain.sides[-1])).value
        )
        return Known(true, own, chain.astray or is_misled, self.scope.age)

    def _keep_value(self, subject: Subject, chain: "Chain") -> None:
        self._keep_known(subject.key, self._values(subject, chain))

    def _keep_known(self, key: Name | str, known: Known) -> None:
        scope = self.scope
        older = scope.values.get(key)
        is_reused = older and key != X and entries(older.own) != entries(known.own)
        if is_reused and not scope.problem and not older.astray and not known.astray:
            scope.values_start = max(scope.values_start, older.age + 1)
        scope.values[key] = known

    def _true_value(self, chain: "Chain") -> Value:
        """The value of the chain's first side that has one."""
        if self._is_closed(chain.origin):
            return self.trial.at(chain.origin).value
        if isinstance(chain.origin, Name) and chain.origin is chain.sides[0]:
            from derive.checking.judging.equations import under_equations

            for trial, equations in under_equations(chain.origin, chain.origin, self.trial):
                if (
                    not any(each.astray for each in equations)
                    and trial.at(chain.origin).value == trial.at(chain.origin, 4).value
                ):
                    return trial.at(chain.origin).value
        return next(
            (self.trial.at(side).value for side in chain.sides[1:] if self._is_closed(side)),
            None,
        )

    def _pin(self, chain: "Chain") -> None:
        problem, last = self.scope.problem, chain.sides[-1]
        assert problem is not None
        profiler = Profiler(self.trial, [last])
        if (
            not (profiler.is_closed or profiler.is_polynomial)
            or set(profiler.symbols) - problem.variables
        ):
            return
        if names_in(last) and not chain.astray and profiler.is_closed:
            return
        typed = profiler.profile(last, Stance(mode=Mode.OWN), {})
        meanings = chain.meanings
        if profiler.is_polynomial:
            is_whole = (
                len(meanings[0].terms) > 2
                or not isinstance(chain.sides[0], Name)
                or chain.sides[0].sub
                or chain.sides[0].base == "Δ"
                or problem.problem.size == 1
            )
            if not is_whole or (len(meanings[0].terms) > 2 and len(profiler.symbols) < 2):
                return
            for term, value in zip(profiler.terms, typed, strict=True):
                if quantity := meanings[0].terms.get(term):
                    problem.pin(quantity, value, chain.astray)
            return
        nearest = min(meanings, key=lambda each: abs(each.quantities[0].value - typed[0]))
        if not self._is_closed(chain.sides[0]) and chain.astray:
            return
        for meaning in meanings:
            if meaning.quantities[0].value == nearest.quantities[0].value:
                for quantity, value in zip(meaning.quantities, typed, strict=False):
                    problem.pin(quantity, value, chain.astray)

    # Numbers

    def _keep_numbers(self, chain: "Chain") -> None:
        """Note what each typed result stands for, since later lines copy it as a bare number."""
        sides = chain.sides
        for position, side in enumerate(sides[1:], 1):
            is_last = position == len(sides) - 1
            if not any(True for _ in numerals(side)) or contains(side, "sum", "derivative"):
                continue
            if not is_last and not is_op(side, "pm"):
                continue
            origin = (
                chain.origin
                if self._is_comparable(chain.origin, side)
                else next((e for e in sides if self._is_comparable(e, side)), side)
            )
            before = (
                sides[position - 1] if self._is_comparable(sides[position - 1], side) else origin
            )
            profiler = Profiler(self.trial, [origin, before, side], by_margin=is_op(side, "pm"))
            if not (profiler.is_closed or profiler.is_polynomial):
                continue
            try:
                typed = profiler.profile(side, Stance(mode=Mode.OWN), {})
                stances = [each for each in profiler.stances(origin) if each.mode is Mode.TRUE]
                true = min(
                    (profiler.profile(origin, each, {}) for each in stances),
                    key=lambda p: abs(p[0] - typed[0]),
                )
                worked = profiler.profile(before, Stance(mode=Mode.OWN), {})
            except Undecidable:
                continue
            if len(typed) == len(true) == len(worked):
                for each in zip(typed, true, worked, strict=True):
                    self._keep_number(*each, chain.astray)

    def _is_comparable(self, earlier: Expr, side: Expr) -> bool:
        if not (self.trial.can_value(earlier) and self.trial.can_value(side)):
            return False
        return self.trial.at(earlier).symbols <= self.trial.at(side).symbols

    def _keep_number(self, typed: Fraction, true: Fraction, worked: Fraction, astray: bool) -> None:
        size, sign = abs(typed), -1 if typed < 0 else 1
        if close(typed, true):
            self.scope.exact.add(size)
            return
        sources = [Source(true * sign, astray)]
        unit = Fraction(1, 10 ** len(str(size.denominator)) // 10 or 1)
        if worked not in (typed, true) and abs(worked - typed) <= min(unit, size / 20) / 2:
            sources.append(Source(worked * sign, False))
        older = [each for each in self.scope.sources.get(size, ()) if each not in sources]
        self.scope.sources[size] = [*sources, *older][:_SOURCES_KEPT]
