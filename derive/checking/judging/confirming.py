"""Show that a link holds, or that it follows from an earlier error."""

from dataclasses import replace

from derive.checking.evaluating.equations import substituted
from derive.checking.evaluating.rounding import Agreement
from derive.checking.evaluating.trials import assumptions, stages
from derive.checking.evaluating.typos import is_multiple
from derive.checking.judging.findings import CARRIED, HOLDS, Finding, valid_step
from derive.checking.judging.links import Link
from derive.checking.reading.syntax import difference, names_in


def confirmation(link: Link) -> Finding | None:
    agreement = link.agreement(link.valued)
    if agreement is Agreement.SOUND or (link.names and _is_identity(link)):
        return HOLDS
    for trial in list(assumptions(*link.sides, link.valued))[1:]:
        agreement = agreement or link.agreement(trial)
    if link.names and link.scope.values_start:  # an earlier example's value may be in the way
        agreement = agreement or link.agreement(link.fresh)
    if agreement:
        return HOLDS if agreement is Agreement.SOUND else CARRIED
    if not link.names:
        return None
    return _by_equations(link) or _by_results(link) or _by_convention(link)


def _is_identity(link: Link) -> bool:
    return any(
        trial.holds(*link.sides)
        for stage in stages(*link.sides, link.general)
        for trial in assumptions(*link.sides, stage)
    )


def _by_equations(link: Link) -> Finding | None:
    """No equation can change the value of one of the problem's quantities, but it can mislead."""
    finding = None
    for trial, equations in link.constrained():
        astray = any(equation.astray for equation in equations)
        is_moot = finding if astray else link.meanings and link.is_first
        if not is_moot and (agreement := link.agreement(trial)):
            finding = valid_step(astray or agreement is Agreement.CARRIED)
            if finding == valid_step(False):
                break
    return finding


def _by_results(link: Link) -> Finding | None:
    """The link with one of the writer's results put in, such as a matrix's inverse."""
    for result in reversed(link.scope.results):
        left = substituted(link.left, result.left, result.right)
        if left is not link.left and (result.astray or not (link.meanings and link.is_first)):
            rewritten = replace(link, left=left)
            is_identity = link.general.holds(*rewritten.sides)
            agreement = Agreement.SOUND if is_identity else rewritten.agreement(link.valued)
            if agreement:
                return HOLDS if agreement is Agreement.SOUND and not result.astray else CARRIED
        gaps = difference(result.left, result.right), difference(*link.sides)
        is_latest = result is link.scope.results[-1] and link.is_first
        if is_latest and not link.general.is_constant(gaps[0]) and is_multiple(*gaps, link.general):
            return valid_step(result.astray)
    return None


def _by_convention(link: Link) -> Finding | None:
    if link.scope.problem and not names_in(link.right):
        return None
    return HOLDS if any(trial.holds(*link.sides) for trial in link.usual()) else None
