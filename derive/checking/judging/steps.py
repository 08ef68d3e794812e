"""Steps in solving an equation that do not follow from it."""

from dataclasses import replace
from fractions import Fraction

from derive.checking.evaluating.numerals import half_unit, is_result, numerals, stated
from derive.checking.evaluating.scope import Equation
from derive.checking.evaluating.trials import Trial, stages
from derive.checking.evaluating.typos import find_typo, is_multiple
from derive.checking.evaluating.values import close, entries, scalar
from derive.checking.evaluating.world import World
from derive.checking.judging.evidence import number_text, refuted, wrong_value
from derive.checking.judging.findings import Finding, Verdict, unchecked, valid_step
from derive.checking.judging.links import Link
from derive.checking.reading.display import show
from derive.checking.reading.syntax import (
    MOMENTS,
    Expr,
    Name,
    contains,
    difference,
    is_op,
    is_zero,
    names_in,
    operands,
    rewritten,
    walk,
)

_DOES_NOT_FOLLOW = "This does not follow from the equation above."
# How many statements may stand between an equation and a step from it.
_REACH = 2


def forced_value(link: Link) -> Finding | None:
    """The error of a value other than the one that the equations above force."""
    if link.is_first and not (link.cues.may_follow or link.uses(*MOMENTS)):
        return None
    for trial, _ in link.constrained() if link.fresh.is_constant(link.right) else ():
        if all(map(trial.is_constant, link.sides)):
            return replace(wrong_value(*link.sides, trial), is_step=link.is_first)
    return None


def wrong_step(link: Link) -> Finding | None:
    """None if the link may well be a new equation."""
    scope = link.scope
    is_near = bool(scope.equations) and scope.age - scope.last_equation <= _REACH
    symbols = link.general.symbols(*link.sides)
    if not (link.is_first and is_near and symbols):
        return None
    latest = scope.equations[-1]
    # A name may be solved for from any equation of a system. Other steps rework the latest.
    is_solved_for = isinstance(link.left, Name) and bool(names_in(link.right))
    trials = [each for each in link.constrained() if latest in each[1] or is_solved_for]
    if not trials and symbols == link.general.symbols(latest.left, latest.right):
        return _nonlinear_step(link, latest)
    doubt = None
    for trial, given in trials if link.cues.may_follow else ():
        earlier = link.general.symbols(
            *(side for each in given for side in (each.left, each.right))
        )
        if not symbols <= earlier:
            continue
        if all(map(trial.is_constant, link.sides)):
            return replace(wrong_value(*link.sides, trial, _DOES_NOT_FOLLOW), is_step=True)
        is_same_matter = symbols == earlier and given == [latest]
        typo = find_typo(*link.sides, trial)
        if typo or (
            is_same_matter and isinstance(link.left, Name) and link.left not in names_in(link.right)
        ):
            return replace(refuted(*link.sides, trial, typo, _DOES_NOT_FOLLOW), is_step=True)
        if is_same_matter and not _may_be_a_second_equation(link, latest):
            why = "it does not follow from the equation above, but may be a new one"
            doubt = replace(unchecked(why), is_step=True)
    return doubt


def _may_be_a_second_equation(link: Link, first: Equation) -> bool:
    """Normal equations differ in their numbers, or in what they sum."""
    has_total = any(is_result(side) and not is_zero(side) for side in link.sides)
    if has_total or sum(1 for side in link.sides for _ in numerals(side)) > 2:
        return True
    own, earlier = _summands(*link.sides), _summands(first.left, first.right)
    if any(contains(each, "add") for each in own + earlier):
        return max(map(_degree, own), default=0) != max(map(_degree, earlier), default=0)
    return not set(map(show, own)) <= set(map(show, earlier))


def _summands(*sides: Expr) -> list[Expr]:
    return [operands(part)[3] for side in sides for part in walk(side) if is_op(part, "sum")]


def _degree(expr: Expr) -> int:
    if isinstance(expr, Name):
        return int(bool(set(expr.sub) & {"i", "j"}))
    parts = [_degree(each) for each in operands(expr)]
    if is_op(expr, "pow"):
        return 2 * parts[0]
    return sum(parts) if is_op(expr, "mul") else max(parts, default=0)


def _nonlinear_step(link: Link, equation: Equation) -> Finding | None:
    """A step from an equation that we cannot solve is a root of it, or a rearrangement."""
    gap, trial = difference(equation.left, equation.right), link.general
    if isinstance(link.left, Name) and not names_in(link.right):
        roots = entries(link.fresh.at(link.right).value)
        room = sum(half_unit(each) for each in stated(link.right) if each.places or link.about)
        if all(_changes_sign(gap, link.left, root, room, trial) for root in roots):
            return valid_step(equation.astray)
        evidence = (
            f"{show(link.left)} = {' or '.join(map(number_text, roots))} does not satisfy it."
        )
        found = Finding(Verdict.WRONG, _DOES_NOT_FOLLOW, evidence, is_step=True)
        return found if link.cues.may_follow else None
    rearranged = difference(*link.sides)
    if is_multiple(gap, rearranged, trial):
        return valid_step(equation.astray)
    if link.cues.may_follow and (typo := find_typo(gap, rearranged, trial, whole_sides=False)):
        return replace(refuted(gap, rearranged, trial, typo, _DOES_NOT_FOLLOW), is_step=True)
    why = "cannot tell whether it follows from the equation above"
    return replace(unchecked(why), is_step=True) if link.cues.may_follow else None


def _changes_sign(
    gap: Expr, unknown: Name, root: Fraction, room: Fraction | int, trial: Trial
) -> bool:
    worlds = (
        World(trial.scope, trial.stance, cells={unknown: root + k * room}) for k in (-1, 0, 1)
    )
    below, at, above = (scalar(world.evaluate(gap)) for world in worlds)
    return close(at, Fraction(0)) or below * above < 0


def derivative_set_to_zero(link: Link) -> Finding | None:
    """Hats come on at this step, and a constant factor may go."""
    if not link.is_first or not any(map(is_zero, link.sides)):
        return None
    side, trial = _unhatted(link.right if is_zero(link.left) else link.left), link.general
    error = None
    for derivative in reversed(link.scope.derivatives):
        slope = _unhatted(derivative.right)
        if not trial.shares_symbols(slope, side):
            continue
        if is_multiple(slope, side, trial):
            return valid_step(derivative.astray)
        if any(
            is_multiple(derivative.left, side, each)
            for each in stages(derivative.left, side, trial)
        ):
            return valid_step(astray=False)
        if typo := find_typo(slope, side, trial, whole_sides=False):
            found = refuted(slope, side, trial, typo, "This is not the derivative found above.")
            error = replace(found, is_step=True)
    return error


def _unhatted(side: Expr) -> Expr:
    def bare(part: Expr) -> Expr | None:
        is_hatted = isinstance(part, Name) and part.accent == "hat"
        return part._replace(accent="") if is_hatted and isinstance(part, Name) else None

    return rewritten(side, bare)
