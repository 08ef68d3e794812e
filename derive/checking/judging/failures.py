"""A link that could not be confirmed is an error, a definition, a premise, or beyond us."""

from derive.checking.evaluating.numerals import numerals
from derive.checking.evaluating.points import POSITIVE_SEEDS
from derive.checking.evaluating.values import Undecidable, paired
from derive.checking.judging.definitions import defined_side, redefinition
from derive.checking.judging.evidence import refuted, wrong_value
from derive.checking.judging.findings import ASSUMED, Finding, unchecked
from derive.checking.judging.identities import STRUCTURES, false_identity, misprint, plain_trials
from derive.checking.judging.links import Link
from derive.checking.judging.steps import derivative_set_to_zero, forced_value, wrong_step
from derive.checking.reading.display import show
from derive.checking.reading.syntax import (
    MOMENTS,
    Expr,
    Name,
    Number,
    contains,
    is_op,
    is_zero,
    names_in,
    unsigned,
)

_DATA = frozenset("xyXY")


def failure(link: Link) -> Finding:
    try:
        return _sorted_out(link)
    except Undecidable as error:
        is_mean = isinstance(link.left, Name) and link.left.accent == "bar"
        return ASSUMED if defined_side(link) and not is_mean else unchecked(error)


def _sorted_out(link: Link) -> Finding:
    first, second = next(link.fresh.pairs(*link.sides, POSITIVE_SEEDS))
    if _is_hypothesis(link):
        return ASSUMED
    if defined_side(link):
        return (wrong_step(link) or redefinition(link)) if link.is_first else ASSUMED
    paired(first.value, second.value)
    if link.is_first and link.meanings:
        return _against_the_problem(link)
    if found := derivative_set_to_zero(link):
        return found
    formulas = [side for side in link.sides if not link.fresh.is_constant(side)]
    if not formulas:
        return _wrong_value(link)
    if found := forced_value(link) or wrong_step(link):
        return found
    for trial in plain_trials(link) if len(formulas) == 1 and link.uses(*MOMENTS) else ():
        if all(map(trial.is_constant, link.sides)):
            return wrong_value(*link.sides, trial)
    if len(formulas) == 1:
        return _set_to_a_value(link, formulas[0])
    return false_identity(link) or _undecided(link)


def _is_hypothesis(link: Link) -> bool:
    """β₁ = 0 and β₂ = β₃ are suppositions about parameters, whatever their estimates."""
    sides = [side for side in link.sides if not is_zero(side)]
    if all(isinstance(side, Name) and side.base in "βμ" and not side.accent for side in sides):
        return True
    is_plain = isinstance(unsigned(link.right)[1], Number | Name) or is_op(link.right, "call")
    is_null = (is_zero(link.right) or bool(names_in(link.right))) and not link.uses(*MOMENTS)
    is_said = link.cues.is_hypothetical if is_null else link.cues.supposes
    return link.is_first and is_plain and bool(names_in(link.left)) and is_said


def _wrong_value(link: Link) -> Finding:
    if link.is_first and link.names and link.cues.sets_up and not link.scope.problem:
        return ASSUMED
    if names_in(link.right):
        if any(link.fresh.at(side).world.reads_data for side in link.sides):
            return unchecked("it is not clear which of the data the sum runs over")
        if link.about and not link.scope.problem:
            return unchecked("an approximation by a formula cannot be judged")
    return wrong_value(*link.sides, link.fresh)


def _stranger(link: Link, *sides: Expr) -> Finding | None:
    """The finding on a symbol that neither the problem nor the page gives a value."""
    problem = link.scope.problem
    strangers = link.fresh.symbols(*sides) - problem.variables if problem else None
    return unchecked(f"there is no value for {show(min(strangers))}") if strangers else None


def _against_the_problem(link: Link) -> Finding:
    left, right = link.sides
    if found := _stranger(link, right):
        is_model = names_in(left)[0].base in ("y", "Y") and not any(numerals(right))
        return ASSUMED if is_model and not link.uses(*MOMENTS) else found
    needed, used = link.fresh.symbols(left), link.fresh.symbols(right)
    if not needed and not used:
        return _wrong_value(link)
    if is_zero(right) or (is_op(left, "call") and is_op(right, "call")):
        return ASSUMED
    if not used and needed - set(names_in(left)):
        return unchecked(f"it is not clear where {show(left)} is evaluated")
    if not needed and not any(name.base == "Δ" for name in names_in(left)[:1] if left == name):
        return unchecked("it is not clear what x is here")
    return refuted(left, right, link.fresh, reason="This is not the right formula.")


def _set_to_a_value(link: Link, formula: Expr) -> Finding:
    """A formula equals a number: a premise, or values put in that the page never gave."""
    number = link.right if formula is link.left else link.left
    is_simple = isinstance(number, Number) and number.value in (0, 1)
    if is_simple and contains(formula, "sum", *MOMENTS) and not link.cues.sets_up:
        found = misprint(link, whole_sides=False)
        if found and found[1].factor:
            return refuted(*link.sides, *found)
        if _is_of_data_alone(link, formula) and len(names_in(formula)) > 3:
            return unchecked("it does not hold for all data, and is not marked as an assumption")
    if link.meanings and not is_zero(number):
        return _stranger(link, formula) or ASSUMED
    if contains(number, "sum") and _is_of_data_alone(link, formula) and not link.cues.sets_up:
        return refuted(*link.sides, link.fresh)
    return ASSUMED


def _is_of_data_alone(link: Link, side: Expr) -> bool:
    symbols = link.fresh.symbols(side)
    is_data = all(name.base in _DATA and name.accent != "hat" for name in symbols)
    return is_data and not (link.scope.problem and symbols <= link.scope.problem.variables)


def _undecided(link: Link) -> Finding:
    if link.meanings:
        return _stranger(link, *link.sides) or ASSUMED
    is_alike = any(trial.shares_symbols(*link.sides) for trial in plain_trials(link))
    may_be_premise = link.cues.sets_up or not (is_alike and link.uses(*STRUCTURES))
    if (
        link.is_first
        and may_be_premise
        and not link.about
        and not contains(link.left, "derivative")
    ):
        return ASSUMED
    left, right = map(link.fresh.symbols, link.sides)
    if strangers := right - left or left - right:
        return unchecked(f"it rests on something about {show(min(strangers))} that is not stated")
    return unchecked("it is no identity, but may rest on something that is not stated")
