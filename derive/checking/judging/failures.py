"""A link that could not be confirmed is an error, a definition, a premise, or beyond us.

An error needs evidence. Failing at a random point is enough only if both sides speak of the same
symbols, and nothing that we do not know could tie those symbols together.
"""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cached_property

from derive.calculation.quantities import Mistake
from derive.checking.judging.definitions import Subject, subject_of
from derive.checking.judging.findings import (
    ASSUMED,
    HOLDS,
    Finding,
    Verdict,
    counterexample,
    number_text,
    unchecked,
)
from derive.checking.judging.identities import Outcome, Trial, stages
from derive.checking.judging.links import Link
from derive.checking.judging.points import POSITIVE_SEEDS
from derive.checking.judging.scope import family
from derive.checking.judging.typos import Typo, find_typo
from derive.checking.judging.values import Exhausted, Matrix, Undecidable, equal, paired
from derive.checking.judging.world import Mode, World
from derive.checking.reading.display import show
from derive.checking.reading.syntax import (
    MOMENTS,
    Expr,
    Name,
    Number,
    contains,
    is_op,
    names_in,
    node,
    operands,
    rewritten,
    terms,
    unsigned,
    walk,
)
from derive.models import mistakes

_STRUCTURES = ("sum", "derivative", "matrix", "list", "transpose", "det", *MOMENTS)
_DATA = frozenset("xyXY")


def is_zero(side: Expr) -> bool:
    return isinstance(side, Number) and not side.value


def is_constant(side: Expr, trial: Trial) -> bool:
    first = trial.at(side)
    return (first.is_closed and not first.world.cells) or equal(
        first.value, trial.at(side, 4).value
    )


class Failure:
    def __init__(self, link: Link) -> None:
        self.link, self.scope, self.cues = link, link.scope, link.cues
        self.left, self.right = link.left, link.right
        self.fresh = link.valued.but(stale=False)

    def finding(self) -> Finding:
        try:
            first, second = self._outcomes
            paired(first.value, second.value) if not self._new_subject else None
            return self._sorted_out()
        except Exhausted:
            raise
        except Undecidable as error:
            return ASSUMED if self._new_subject and self._is_readable() else unchecked(error)

    def _is_readable(self) -> bool:
        return not self.link.uses("dots") or is_op(self.right, "list", "matrix")

    @cached_property
    def _outcomes(self) -> tuple[Outcome, Outcome]:
        return next(self.fresh.pairs(self.left, self.right, POSITIVE_SEEDS))

    def _sorted_out(self) -> Finding:
        link = self.link
        if self._is_hypothesis():
            return ASSUMED
        if link.is_first and link.meanings:
            return self._against_the_problem()
        if link.is_first and self._subject(self.left):
            return self._wrong_step() or self._redefinition()
        fixed = [is_constant(side, self.fresh) for side in (self.left, self.right)]
        if all(fixed):
            return self._wrong_value()
        if not link.is_first and self._new_subject and not link.meanings:
            return ASSUMED
        if fixed[1] and (found := self._forced_value()):
            return found
        if link.is_first and (found := self._wrong_step()):
            return found
        if any(fixed):
            return self._set_to_a_value(self.right if fixed[0] else self.left)
        return self._false_identity() or self._undecided()

    # Values

    def _is_hypothesis(self) -> bool:
        """β₁ = 0 and β₂ = β₃ are suppositions about parameters, whatever their estimates."""
        sides = [each for each in (self.left, self.right) if not is_zero(each)]
        names = [each for each in sides if isinstance(each, Name)]
        if len(names) == len(sides) and all(n.base in "βμ" and not n.accent for n in names):
            return True
        is_plain = isinstance(unsigned(self.right)[1], Number | Name) or is_op(self.right, "call")
        return self.cues.supposes and is_plain and self.link.is_first and bool(names_in(self.left))

    def _wrong_value(self, trial: Trial | None = None) -> Finding:
        trial = trial or self.fresh
        if (
            self.link.is_first
            and self.link.has_names
            and self.cues.sets_up
            and not self.link.meanings
        ):
            if not self.scope.problem:
                return ASSUMED
        first, second = (trial.at(side) for side in (self.left, self.right))
        if (first.world.reads_data or second.world.reads_data) and names_in(self.right):
            return unchecked("it is not clear which of the data the sum runs over")
        if self.link.about and names_in(self.right):
            return unchecked("an approximation by a formula cannot be judged")
        name = show(self.left)
        evidence = f"{name if len(name) < 50 else 'The left side'} is {number_text(first.value)}"
        own = trial.but(mode=Mode.OWN)
        if own.can_value(self.left) and number_text(mine := own.at(self.left).value) != number_text(
            first.value
        ):
            evidence += f" ({number_text(mine)} from the values above)"
        reason = (
            "This is not the right value." if names_in(self.left) else "The arithmetic is wrong."
        )
        return Finding(Verdict.WRONG, reason, f"{evidence}, not {number_text(second.value)}.")

    def _against_the_problem(self) -> Finding:
        first, second = self._outcomes
        assert self.scope.problem is not None
        if strangers := second.symbols - self.scope.problem.variables:
            return unchecked(f"the problem gives no value for {show(min(strangers))}")
        if not first.symbols and not second.symbols:
            return self._wrong_value()
        if is_zero(self.right) or (is_op(self.right, "call") and is_op(self.left, "call")):
            return ASSUMED
        if not second.symbols and first.symbols - set(names_in(self.left)):
            return unchecked(f"it is not clear where {show(self.left)} is evaluated")
        if not first.symbols and (
            is_op(self.left, "call") or not isinstance(self.left, Name) or self.left.base != "Δ"
        ):
            return unchecked("it is not clear what x is here")
        return self._refuted("This is not the right formula.", self.fresh)

    def _forced_value(self) -> Finding | None:
        """The error of a value other than the one that the equations above force."""
        if self.link.is_first and not (self.cues.may_follow or self.link.uses(*MOMENTS)):
            return None
        for trial, _ in self.link.constrained:
            if trial.can_value(self.left) and trial.can_value(self.right):
                if is_constant(self.left, trial) and is_constant(self.right, trial):
                    return self._wrong_value(trial)
        return None

    def _set_to_a_value(self, formula: Expr) -> Finding:
        """A formula equals a number: a premise, or values put in that the page never gave."""
        link = self.link
        is_small = all(
            isinstance(e, Number) and e.value in (0, 1)
            for e in (self.left, self.right)
            if e is not formula
        )
        if is_small and contains(formula, "sum", *MOMENTS) and not self.cues.sets_up:
            typo = self._typo(whole_sides=False)
            if typo and typo[1].factor:
                return self._misprint(*typo)
            symbols = self.fresh.at(formula).symbols
            if (
                all(each.base in _DATA and each.accent != "hat" for each in symbols)
                and len(terms(formula)) + len(names_in(formula)) > 4
            ):
                return unchecked(
                    "it does not hold for all data, and is not marked as an assumption"
                )
        if link.meanings and not is_zero(self.right):
            return self._unknown_symbol(formula)
        return ASSUMED

    def _unknown_symbol(self, formula: Expr) -> Finding:
        symbols = (
            self.fresh.at(formula).symbols - self.scope.problem.variables
            if self.scope.problem
            else frozenset()
        )
        return (
            unchecked(f"the problem gives no value for {show(min(symbols))}")
            if symbols
            else ASSUMED
        )

    # Definitions

    def _subject(self, side: Expr) -> Subject | None:
        """What the side names, unless the other side makes a claim about that very thing."""
        subject = subject_of(side, World(self.scope))
        other = self.right if side is self.left else self.left
        if subject is None:
            return None
        own = {family(name) for name in names_in(side)} - set(subject.parameters)
        if own & {family(name) for name in names_in(other)}:
            return None
        is_computed = not isinstance(side, Name) and self._is_derived(side, subject)
        return None if is_computed else subject

    def _is_derived(self, side: Expr, subject: Subject) -> bool:
        """Whether Var(Y) or f(2) follows from a definition of Y or f."""
        if (isinstance(subject.key, Name) and subject.parameters) or not self.fresh.can_value(side):
            return False
        world = self.fresh.at(side).world
        return (
            bool(world.expansions)
            and not (is_op(side, "pow") or world.expansions[0].head == subject.key)
            and (not world.drawn or self._same_symbols(self.fresh))
        )

    @cached_property
    def _new_subject(self) -> bool:
        sides = (self.left,) if self.link.is_first else (self.right, self.left)
        if self.link.is_first and self.link.meanings:
            return False
        for side in sides:
            if self._subject(side) and (self.link.is_first or self._is_undefined(side)):
                return True
        return False

    def _is_undefined(self, side: Expr) -> bool:
        if not self.fresh.can_value(side):
            return False
        world = self.fresh.at(side).world
        other = self.right if side is self.left else self.left
        is_foreign = (
            not self.fresh.can_value(other)
            or not self.fresh.at(other).world.drawn.keys() & world.drawn.keys()
        )
        return bool(world.drawn) and not world.expansions and is_foreign

    def _redefinition(self) -> Finding:
        """A name may be given a new meaning. One that differs by a misprint is not new."""
        subject = self._subject(self.left)
        assert subject is not None
        first, second = self._outcomes
        problem = self.scope.problem
        if problem and second.is_closed and _looks_like_an_estimate(self.left):
            return unchecked(f"the problem gives no value for {show(self.left)}")
        is_bar = (
            isinstance(self.left, Name) and self.left.accent == "bar" and bool(first.world.sizes)
        )
        if (
            self.cues.defines
            or subject.key in self.scope.values
            or not (first.world.expansions or is_bar)
        ):
            return ASSUMED
        if first.is_closed and second.is_closed and names_in(first.world.expansions[0].own):
            return self._wrong_value()
        if second.is_closed or not self._same_symbols(self.fresh):
            return ASSUMED
        typo = find_typo(self.left, self.right, self.fresh)
        if typo and (is_bar or (typo.factor == -1 and typo.term is not self.right)):
            return self._misprint(self.fresh, typo)
        if is_bar and self.fresh.but(balanced=True).holds(self.left, self.right):
            return ASSUMED
        return unchecked(f"it differs from what {show(self.left)} meant above")

    # Steps in solving

    def _wrong_step(self) -> Finding | None:
        scope = self.scope
        if not scope.equations or scope.age - scope.last_equation > 2 or not self.cues.may_follow:
            return None
        if not self.link.has_names or not (
            self.link.general.can_value(self.left) and self.link.general.can_value(self.right)
        ):
            return None
        general = self.link.general
        symbols = general.at(self.left).symbols | general.at(self.right).symbols
        doubt = None
        for trial, equations in self.link.constrained:
            sides = [
                side for equation in equations for side in equation[:2] if general.can_value(side)
            ]
            earlier = frozenset().union(*(general.at(side).symbols for side in sides))
            if not symbols or not symbols <= earlier or scope.equations[-1] not in equations:
                continue
            reason = "This does not follow from the equation above."
            if all(
                trial.can_value(side) and is_constant(side, trial)
                for side in (self.left, self.right)
            ):
                return replace(self._wrong_value(trial), reason=reason)
            is_solved = isinstance(self.left, Name) and symbols == earlier and len(equations) == 1
            typo = find_typo(self.left, self.right, trial)
            if typo or is_solved:
                return self._refuted(reason, trial, typo)
            if symbols == earlier and len(equations) == 1 and _is_like(self.link, equations[0][:2]):
                doubt = unchecked(
                    "it does not follow from the equation above, but may be a new one"
                )
        return doubt

    # Identities

    def _trials(self) -> Iterator[Trial]:
        independent = bool(self.scope.assumes_independence)
        yield from stages(self.left, self.right, self.link.general.but(stale=False))
        yield self.fresh.but(independent=independent)

    def _same_symbols(self, trial: Trial) -> bool:
        if not (trial.can_value(self.left) and trial.can_value(self.right)):
            return False
        first, second = trial.at(self.left).symbols, trial.at(self.right).symbols
        return first == second

    def _typo(self, whole_sides: bool = True) -> tuple[Trial, Typo] | None:
        trials = [t for t in self._trials() if t.can_value(self.left) and t.can_value(self.right)]
        if self.link.uses(*MOMENTS) and self.scope.assumes_independence:
            trials += [trial.but(independent=True) for trial in trials[:1]]
        trials = [*trials[:2], *trials[2:][-2:], *(t for t, _ in self.link.constrained[-1:])]
        for trial in trials:
            if typo := find_typo(self.left, self.right, trial, whole_sides):
                return trial, typo
        usual = next(self.link.usual_trials())
        typo = find_typo(self.left, self.right, usual, whole_sides=False)
        return (usual, typo) if typo and typo.factor == -1 else None

    def _false_identity(self) -> Finding | None:
        link = self.link
        is_algebra = not link.uses(*_STRUCTURES)
        if link.about or (link.is_first and self.cues.sets_up and is_algebra):
            return None
        if any(trial.holds(self.left, self.right, POSITIVE_SEEDS) for trial in self._trials()):
            return unchecked("it holds only where the symbols are positive")
        alike = next((trial for trial in self._trials() if self._same_symbols(trial)), None)
        first, second = self._outcomes
        if alike is None and not (first.symbols & second.symbols or link.uses("sum")):
            return None
        found = self._typo()
        if found and (
            found[1].factor or (not self._may_hide_constraints() and (alike or not link.is_first))
        ):
            return self._misprint(*found)
        if alike is None:
            is_derived = link.uses("derivative", "matrix") and second.symbols <= first.symbols
            is_step = not link.is_first and second.symbols < first.symbols and self._keeps_numbers()
            alike = (
                self.fresh if (is_derived or is_step) and not self._may_hide_constraints() else None
            )
        if alike is None or self._may_hide_constraints():
            return None
        if link.is_first and is_algebra and len(first.symbols) == 1 and not self._agree_far_out():
            return None
        return self._under_an_assumption(alike) or self._refuted(
            "The two sides are not equal.", alike
        )

    def _keeps_numbers(self) -> bool:
        """Whether symbols have vanished with no new numbers in their place."""
        numbers = [{n.value for n in _numbers(side)} for side in (self.left, self.right)]
        return (
            numbers[1] <= numbers[0] | {1, 2}
            and self.link.uses("sum", *MOMENTS)
            and not self.link.uses("E")
        )

    def _may_hide_constraints(self) -> bool:
        """Residuals, fitted values and projections obey equations that the page may not state."""
        if self.cues.is_special_case and not self.link.uses("derivative"):
            return not self.link.uses(*MOMENTS) or self.scope.assumes_independence is None
        if (
            self.link.in_matrices
            or self.link.uses("given")
            or (self.scope.uses_matrices and self.link.uses("transpose"))
        ):
            return True
        symbols = self._outcomes[0].symbols | self._outcomes[1].symbols
        is_fitted = any(
            (s.accent == "hat" or s.base == "e") and s.base in self.scope.shapes for s in symbols
        )
        return is_fitted and self.link.uses("sum")

    def _agree_far_out(self) -> bool:
        """Sides in one unknown that share their highest term are meant to be the same."""
        cells = dict.fromkeys(self._outcomes[0].world.drawn, Fraction(10**9))
        values = [
            World(self.scope, self.fresh.stance, 3, cells).evaluate(s)
            for s in (self.left, self.right)
        ]
        return not any(isinstance(each, Matrix) for each in values) and abs(
            values[0] - values[1]
        ) * 10**4 < abs(values[0])

    def _under_an_assumption(self, trial: Trial) -> Finding | None:
        if not self.link.uses(*MOMENTS) or not trial.but(independent=True, apart=True).holds(
            self.left, self.right
        ):
            return None
        bases = {name.base for name in trial.at(self.left).symbols}
        is_sample = (
            trial.but(independent=True).holds(self.left, self.right)
            and len(bases - set("cwax")) == 1
        )
        if is_sample and self.scope.assumes_independence is None:
            return (
                HOLDS
                if self.link.uses("sum")
                else unchecked("it needs independence, which the page does not state")
            )
        finding = self._refuted("The two sides are not equal.", trial)
        return replace(finding, mistakes=[mistakes.DROPPED_COVARIANCE])

    def _undecided(self) -> Finding:
        first, second = self._outcomes
        if self.link.meanings:
            return self._unknown_symbol(self.right if second.symbols - first.symbols else self.left)
        alike = any(map(self._same_symbols, self._trials())) and self.link.uses(*_STRUCTURES)
        if (
            self.link.is_first
            and not contains(self.left, "derivative")
            and (self.cues.sets_up or not alike)
            and not self.link.about
        ):
            return ASSUMED
        if strangers := sorted(second.symbols - first.symbols) or sorted(
            first.symbols - second.symbols
        ):
            return unchecked(
                f"it rests on something about {show(strangers[0])} that the page does not state"
            )
        return unchecked(
            "it is no identity, but may rest on something that the page does not state"
        )

    # Evidence

    def _refuted(self, reason: str, trial: Trial, typo: Typo | None = None) -> Finding:
        evidence = counterexample(self.left, self.right, trial)
        if typo:
            evidence = f"{_advice(typo)} {evidence}"
        return Finding(Verdict.WRONG, reason, evidence, self._named_mistakes(trial, typo))

    def _misprint(self, trial: Trial, typo: Typo) -> Finding:
        return self._refuted("The two sides are not equal.", trial, typo)

    def _named_mistakes(self, trial: Trial, typo: Typo | None) -> list[Mistake]:
        if not self.link.uses("Var", "SE"):
            return []
        if typo and contains(typo.term, "Cov"):
            named = {2: mistakes.MISSING_FACTOR_TWO, -1: mistakes.COVARIANCE_SIGN}
            return [named[int(typo.factor)]] if typo.factor in named else []
        if typo and typo.factor == -1 and is_op(typo.term, "Var"):
            return [mistakes.SUBTRACTED_VARIANCES]
        return [
            mistake for mistake, repair in _REPAIRS if trial.holds(self.left, repair(self.right))
        ]


def _numbers(side: Expr) -> list[Number]:
    return [each for each in walk(side) if isinstance(each, Number)]


def _is_like(link: Link, earlier: tuple[Expr, ...]) -> bool:
    """Whether the link has no sum that the earlier equation lacks, as a second equation would."""

    def degrees(sides: tuple[Expr, ...]) -> int:
        sums = [each for side in sides for each in walk(side) if is_op(each, "sum")]
        return max((_degree(each) for each in sums), default=0)

    return (
        bool(names_in(link.left))
        and degrees((link.left, link.right)) <= degrees(earlier)
        and len(_numbers(link.left) + _numbers(link.right)) < 3
    )


def _degree(expr: Expr) -> int:
    if isinstance(expr, Name):
        return int(bool(set(expr.sub) & set("ij")))
    parts = [_degree(each) for each in operands(expr)]
    if is_op(expr, "pow"):
        return 2 * parts[0]
    return sum(parts) if is_op(expr, "mul") else max(parts, default=0)


def _looks_like_an_estimate(side: Expr) -> bool:
    if isinstance(side, Name):
        return side.base in "Δβ" and bool(side.sub)
    return is_op(side, "Var", "Cov", "SE", "CI", "PI")


def _advice(typo: Typo) -> str:
    term = show(typo.term)
    if typo.factor == -1:
        return f"The sign of {term} is wrong."
    return (
        f"It would hold with {term} multiplied by {typo.factor}."
        if typo.factor
        else f"It would hold without {term}."
    )


def _squared_weights(side: Expr) -> Expr:
    def squared(term: Expr) -> Expr | None:
        if not is_op(term, "mul") or not is_op(operands(term)[-1], "Var") or contains(term, "pow"):
            return None
        return node("mul", *operands(term)[:-1], term)

    return rewritten(side, squared)


def _root_of_squares(side: Expr) -> Expr:
    return node("sqrt", node("add", *(node("mul", term, term) for term in terms(side))))


_REPAIRS = [
    (mistakes.UNSQUARED_X, _squared_weights),
    (mistakes.ADDED_STANDARD_ERRORS, _root_of_squares),
    (mistakes.VARIANCE_AS_STANDARD_ERROR, lambda side: node("sqrt", side)),
]
