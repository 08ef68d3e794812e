"""Links that are meant as identities, and are not.

Failing at a random point is evidence only if one small change would mend the link, or if both
sides speak of the same symbols and nothing unstated could tie those symbols together.
"""

from collections.abc import Iterator
from fractions import Fraction

from derive.checking.evaluating.numerals import numerals
from derive.checking.evaluating.points import PLAIN_SEED, POSITIVE_SEEDS
from derive.checking.evaluating.trials import Trial, stages
from derive.checking.evaluating.typos import Typo, find_typo
from derive.checking.evaluating.values import ZERO, scalar
from derive.checking.evaluating.world import World
from derive.checking.judging.evidence import refuted
from derive.checking.judging.findings import HOLDS, Finding, unchecked
from derive.checking.judging.links import Link
from derive.checking.judging.subjects import subject_of
from derive.checking.reading.syntax import MOMENTS, Name, contains

STRUCTURES = ("sum", "derivative", "matrix", "list", "transpose", "det", *MOMENTS)
_FAR_OUT = Fraction(10**9)
_WEIGHTS = frozenset("cwax")


def plain_trials(link: Link) -> Iterator[Trial]:
    """The trials that rest on the page's definitions alone."""
    independent = link.fresh.stance.independent
    yield from stages(*link.sides, link.general.but(stale=False, independent=independent))
    yield link.fresh


def misprint(link: Link, whole_sides: bool = True) -> tuple[Trial, Typo] | None:
    trials = [trial for trial in plain_trials(link) if all(map(trial.can_value, link.sides))]
    constrained = [trial for trial, _ in link.constrained()]
    for trial in [*trials[:2], *trials[2:][-2:], *constrained[-1:]]:
        if typo := find_typo(*link.sides, trial, whole_sides):
            return trial, typo
    usual = next(link.usual())
    typo = find_typo(*link.sides, usual, whole_sides=False)
    return (usual, typo) if typo and typo.factor == -1 else None


def false_identity(link: Link) -> Finding | None:
    is_equation = link.is_first and not link.uses(*STRUCTURES)
    if link.about or (is_equation and link.cues.sets_up):
        return None
    if _is_beyond_identities(link, is_equation):
        return None
    if any(trial.holds(*link.sides, POSITIVE_SEEDS) for trial in plain_trials(link)):
        return unchecked("it holds only where the symbols are positive")
    alike = next((trial for trial in plain_trials(link) if trial.shares_symbols(*link.sides)), None)
    left, right = map(link.fresh.symbols, link.sides)
    if not (alike or left & right or link.uses("sum")):
        return None
    if alike and (found := _if_independent(link, alike)):
        return found
    is_exposed = not _may_hide_constraints(link)
    slip = misprint(link)
    if slip and (slip[1].factor or (is_exposed and (alike or not link.is_first))):
        return refuted(*link.sides, *slip)
    if not alike and right <= left and _cannot_lose_symbols(link):
        alike = link.fresh
    if not alike or not is_exposed or (is_equation and len(left) == 1 and not _agree_far_out(link)):
        return None
    return refuted(*link.sides, alike)


def _is_beyond_identities(link: Link, is_equation: bool) -> bool:
    """P² = P, a second model for Y, or a property of a function that the page never defines."""
    names = [isinstance(side, Name) for side in link.sides]
    is_named = all(subject_of(side, World(link.scope)) for side in link.sides)
    if any(names) and (is_equation or is_named):
        return True
    worlds = [link.fresh.at(side).world for side in link.sides]
    heads = [formula.head for world in worlds for formula in world.expansions]
    if is_equation and any(head.base in ("y", "Y") and not head.accent for head in heads):
        return True
    cells = (cell for world in worlds for cell in world.drawn if " " not in cell.base)
    return any(part.startswith("(") for cell in cells for part in cell.sub)


def _cannot_lose_symbols(link: Link) -> bool:
    """Whether a symbol that is gone must have been dropped, not given a value."""
    if link.uses("derivative", "matrix"):
        return True
    before, after = ({value for _, value in numerals(side)} for side in link.sides)
    is_rewriting = not link.is_first and link.uses("sum", "Var", "Cov") and not link.uses("E")
    return is_rewriting and after <= before | {1, 2}


def _may_hide_constraints(link: Link) -> bool:
    """Residuals, fitted values and projections obey equations that the page may not state."""
    scope = link.scope
    if link.cues.is_special_case and not link.uses("derivative"):
        return not link.uses(*MOMENTS) or scope.assumes_independence is None
    if not link.is_first and scope.doubtful.intersection(link.names):
        return True
    symbols = link.fresh.symbols(*link.sides)
    if link.in_matrices:
        arbitrary = "XyYβ" if scope.has_special_matrices else "XyYβAB"
        return any(name.accent or name.base not in arbitrary for name in symbols)
    if link.uses("given") or (scope.uses_matrices and link.uses("transpose")):
        return True
    summed = [name for name in symbols if name.base in scope.shapes and link.uses("sum")]
    if any(name.accent == "hat" for name in summed):
        return True
    bases = {name.base for name in summed}
    return "e" in bases and bool(bases & {"y", "Y"} or _holds_without_residuals(link))


def _holds_without_residuals(link: Link) -> bool:
    """Whatever equations residuals obey, zeros obey them too."""
    drawn = {cell for side in link.sides for cell in link.fresh.at(side).world.drawn}
    zeros = {cell: ZERO for cell in drawn if cell.base == "e"}
    return Trial(link.scope, link.fresh.stance, lambda _: zeros).holds(*link.sides, (PLAIN_SEED,))


def _agree_far_out(link: Link) -> bool:
    """Sides in one unknown that share their highest term are meant to be the same."""
    cells = dict.fromkeys(link.fresh.at(link.left).world.drawn, _FAR_OUT)
    world = World(link.scope, link.fresh.stance, PLAIN_SEED, cells)
    left, right = (scalar(world.evaluate(side)) for side in link.sides)
    return abs(left - right) * 100 < abs(left)


def _if_independent(link: Link, trial: Trial) -> Finding | None:
    """The members of a sample are independent unless the page says otherwise."""
    if not link.uses(*MOMENTS) or contains(link.right, "Cov"):
        return None
    if not trial.but(independent=True, apart=True).holds(*link.sides):
        return None
    bases = {name.base for name in trial.symbols(link.left)}
    is_sample = len(bases - _WEIGHTS) <= 1 or "ε" in bases
    is_unsaid = link.scope.assumes_independence is None
    if is_sample and is_unsaid and trial.but(independent=True).holds(*link.sides):
        return (
            HOLDS if link.uses("sum") else unchecked("it needs independence, which is not stated")
        )
    return refuted(*link.sides, trial)
