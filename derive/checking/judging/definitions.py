"""Links that give a name its meaning."""

from derive.checking.evaluating.numerals import is_result
from derive.checking.evaluating.typos import find_typo
from derive.checking.evaluating.world import World
from derive.checking.judging.evidence import refuted, wrong_value
from derive.checking.judging.findings import ASSUMED, Finding, unchecked
from derive.checking.judging.links import Link
from derive.checking.judging.subjects import Subject, subject_of
from derive.checking.reading.display import show
from derive.checking.reading.syntax import MOMENTS, Expr, Name, is_op, names_in


def defined_side(link: Link) -> Subject | None:
    """What the link defines. Past the first link, only a name with no meaning yet can be."""
    if link.meanings:
        return None
    if link.is_first:
        return _subject(link, link.left, link.right)
    for side, other in ((link.right, link.left), link.sides):
        if (subject := _subject(link, side, other)) and _is_undefined(link, side, other):
            return subject
    return None


def _subject(link: Link, side: Expr, other: Expr) -> Subject | None:
    """What the side names, unless the other side makes a claim about that very thing."""
    subject = subject_of(side, World(link.scope))
    if subject is None or subject.recurs_in(side, other):
        return None
    if isinstance(side, Name) or is_op(side, "pow") or subject.parameters:
        return subject
    return None if _is_derived(link, side, subject) else subject


def _is_derived(link: Link, side: Expr, subject: Subject) -> bool:
    """Whether Var(Y) or f(2) can be worked out from a definition of Y or f."""
    if not link.fresh.can_value(side):
        return False
    world = link.fresh.at(side).world
    if not world.expansions or world.expansions[0].head == subject.key:
        return False
    is_old = any(each.age < link.scope.topic_start for each in world.expansions)
    if is_old and is_result(link.right):  # a new example states its own figures
        return False
    return not world.drawn or link.fresh.shares_symbols(*link.sides)


def _is_undefined(link: Link, side: Expr, other: Expr) -> bool:
    symbols = link.fresh.symbols(side)
    is_foreign = bool(symbols) and not symbols & link.fresh.symbols(other)
    return is_foreign and not link.fresh.at(side).world.expansions


def redefinition(link: Link) -> Finding:
    """A name may be given a new meaning. One that differs only by a misprint is not new."""
    subject, trial = defined_side(link), link.fresh
    assert subject is not None
    first, second = map(trial.at, link.sides)
    if link.scope.problem and second.is_closed and _looks_like_an_estimate(link.left):
        return unchecked(f"the problem gives no value for {show(link.left)}")
    if first.world.is_tabled and second.is_closed:
        return wrong_value(*link.sides, trial)
    meanings = first.world.expansions
    if is_op(link.left, *MOMENTS) and meanings and meanings[0].head != subject.key:
        usual = list(link.usual())[-1]
        if typo := find_typo(*link.sides, usual, whole_sides=False):
            return refuted(*link.sides, usual, typo)
    is_mean = isinstance(link.left, Name) and link.left.accent == "bar" and bool(first.world.sizes)
    if link.cues.defines or subject.key in link.scope.values or not (meanings or is_mean):
        return ASSUMED
    if first.is_closed and second.is_closed and names_in(meanings[0].own):
        return wrong_value(*link.sides, trial)
    is_beside = bool(meanings) and link.scope.age - meanings[0].age <= 2  # one case, then another
    if second.is_closed or is_beside or not trial.shares_symbols(*link.sides):
        return ASSUMED
    typo = find_typo(*link.sides, trial)
    if typo and (is_mean or (typo.factor == -1 and typo.term is not link.right)):
        return refuted(*link.sides, trial, typo)
    if is_mean and trial.but(balanced=True).holds(*link.sides):
        return ASSUMED
    return unchecked(f"it differs from what {show(link.left)} meant above")


def _looks_like_an_estimate(side: Expr) -> bool:
    if isinstance(side, Name):
        return side.base in ("Δ", "β") and bool(side.sub)
    return is_op(side, "Var", "Cov", "SE", "CI", "PI")
