"""Evidence of a slip of the pen: one term with the wrong sign or the wrong multiple."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

from derive.checking.evaluating.trials import Trial
from derive.checking.evaluating.values import Undecidable, close, paired
from derive.checking.reading.syntax import (
    Expr,
    Node,
    Number,
    constant,
    is_op,
    node,
    rewritten,
    unsigned,
)

_MOST_PLACES = 40
_SIMPLEST = 10_000


class Typo(NamedTuple):
    """The equation would hold if `term` were multiplied by `factor`."""

    term: Expr
    factor: Fraction


def find_typo(left: Expr, right: Expr, trial: Trial, whole_sides: bool = True) -> Typo | None:
    """With `whole_sides`, a side's own sign or multiple may be the slip."""
    for side, other in ((right, left), (left, right)):
        places = [*_places(side), *([side] if whole_sides else [])]
        for term in islice(places, _MOST_PLACES):
            for factor in _factors(side, other, term, trial):
                is_empty = not factor and term is side
                if not is_empty and trial.holds(_scaled(side, term, factor), other):
                    return Typo(term, factor)
    return None


def is_multiple(left: Expr, right: Expr, trial: Trial) -> bool:
    """Whether one side is a constant multiple of the other."""
    factors = filter(None, [Fraction(1), *_factors(right, left, right, trial)])
    return any(trial.holds(_scaled(right, right, factor), left) for factor in factors)


def _places(expr: Expr) -> Iterator[Expr]:
    if not isinstance(expr, Node):
        return
    parts = {"sum": expr.args[3:], "derivative": (), "call": ()}.get(expr.op, expr.args)
    for part in parts:
        core = unsigned(part)[1]
        if expr.op in ("add", "list") or (expr.op == "pow" and part is not parts[0]):
            yield core if is_op(part, "neg") and isinstance(core, Node | Number) else part
        yield from _places(core)


def _scaled(side: Expr, term: Expr, factor: Fraction) -> Expr:
    done = False

    def scale(each: Expr) -> Expr | None:
        nonlocal done
        if each is not term or done:
            return None
        done = True
        return node("mul", constant(factor), term)

    return rewritten(side, scale)


def _factors(side: Expr, other: Expr, term: Expr, trial: Trial) -> list[Fraction]:
    """The multiples worth trying: the one that closes the gap at one point, and -1."""
    try:
        target = trial.at(other, 3).value
        gaps = [paired(trial.at(_scaled(side, term, Fraction(f)), 3).value, target) for f in (1, 2)]
    except Undecidable:
        return []
    factors = [Fraction(-1)]
    for (once, wanted), (twice, _) in zip(*gaps, strict=True):
        if not close(once, wanted) and once != twice:
            exact = 1 + (wanted - once) / (twice - once)
            simple = exact.limit_denominator(_SIMPLEST)
            if close(exact, simple):
                factors.insert(0, simple)
            break
    if isinstance(term, Number) and term.value in range(1, 10):  # an exponent, most likely
        factors += [Fraction(each) / term.value for each in (1, 2) if each != term.value]
    return factors
