"""Judge a page's statements in order."""

import operator
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from derive.checking.judging.chains import Chain
from derive.checking.judging.cues import Cues
from derive.checking.judging.findings import (
    ASSUMED,
    CARRIED,
    HOLDS,
    Finding,
    Verdict,
    number_text,
    unchecked,
)
from derive.checking.judging.identities import Trial
from derive.checking.judging.moments import covariance_symbol, mean_symbol
from derive.checking.judging.scope import Equation, Formula, Scope
from derive.checking.judging.sums import completed
from derive.checking.judging.values import Undecidable, entries, scalar
from derive.checking.judging.world import Mode, Stance
from derive.checking.reading.statements import Side, Statement
from derive.checking.reading.syntax import (
    Expr,
    Name,
    contains,
    is_op,
    names_in,
    operands,
    walk,
)

_ORDERS = {"<": operator.lt, ">": operator.gt, "≤": operator.le, "≥": operator.ge, "≠": operator.ne}


class Judged(NamedTuple):
    """A side, the reading of it that was judged, and the finding on the link that it ends."""

    side: Side
    reading: Expr | None
    finding: Finding | None


def judge(statements: Sequence[Statement], scope: Scope) -> Iterator[list[Judged]]:
    topic = 0
    for position, statement in enumerate(statements):
        cues = Cues(statement)
        scope.age += 1
        if statement.topic != topic or cues.starts_example:
            topic = statement.topic
            scope.start_topic()
        _heed(statement, cues, scope)
        yield list(
            _judged(
                statement, cues, scope, _reasons(statements[position + 1 : position + 3], scope)
            )
        )


def _heed(statement: Statement, cues: Cues, scope: Scope) -> None:
    readings = [side.readings[0] for side in statement.sides if side.readings]
    if cues.independence is not None:
        scope.assumes_independence = cues.independence
    scope.assumes_balance |= cues.balance
    for part in (part for reading in readings for part in walk(reading)):
        if is_op(part, "transpose") and not contains(part, "list"):
            scope.transposed.update(each for each in operands(part) if isinstance(each, Name))
            scope.uses_matrices |= any(not scope.is_defined(name) for name in names_in(part))
        scope.has_blocks |= is_op(part, "list") and Name("I") in operands(part)
    if scope.problem:
        scope.problem.attend(
            statement.before[-300:], any(contains(each, "sum") for each in readings)
        )


def _reasons(coming: Sequence[Statement], scope: Scope) -> list[Equation]:
    """The equations given just after a statement, as the reason for it."""
    reasons = []
    for statement in coming:
        first, last = statement.sides[0], statement.sides[-1]
        if not Cues(statement).gives_reason or not (first.readings and last.readings):
            break
        reasons.append(Equation(*(completed(side.readings[0], scope) for side in (first, last))))
    return reasons


def _prepared(statement: Statement, scope: Scope) -> list[list[Expr]]:
    sides = [[completed(each, scope) for each in side.readings] for side in statement.sides]
    if problem := scope.problem:
        sides = [[problem.canonical(each) for each in readings] for readings in sides]
        names = names_in(sides[0][0])[:1] if sides[0] else []
        if any(name.accent == "hat" and name.base in "yY" for name in names):
            sides[1:] = [[problem.as_line(each) for each in readings] for readings in sides[1:]]
    scope.note_roles(readings[0] for readings in sides if readings)
    return sides


def _judged(
    statement: Statement, cues: Cues, scope: Scope, reasons: list[Equation]
) -> Iterator[Judged]:
    sides = _prepared(statement, scope)
    chain: Chain | None = None
    is_partial = False
    for side, readings in zip(statement.sides, sides, strict=True):
        scope.start_side()
        if side.error:
            yield Judged(side, None, unchecked(side.error, side.error.offset))
            continue
        finding, reading = None, readings[0]
        if (
            chain
            and side.relation in ("=", "≈")
            and len(chain.sides) == 1
            and len(sides[0]) > 1
            and chain.sides[0] is sides[0][0]
        ):
            chain = _best_start(sides[0], readings, side.relation == "≈", chain)
        if chain and _is_equality(side.relation, reading, chain):
            reading, finding = chain.extend(
                readings, side.relation != "=", (sides[-1] or readings)[0]
            )
        else:
            if chain:
                finding = _other_relation(chain, side.relation, reading)
                chain.close()
            elif side.relation:
                finding = unchecked("the side before it could not be read")
            chain = Chain(reading, scope, cues, reasons)
        if (
            finding
            and finding.verdict is Verdict.WRONG
            and (is_partial or side.partial or cues.denies)
        ):
            finding, chain.astray = (
                unchecked("the words beside it may change what it claims"),
                False,
            )
        is_partial = side.partial
        yield Judged(side, side.readings[readings.index(reading)], finding)
    if chain and not cues.denies:
        chain.close()


def _best_start(heads: list[Expr], readings: list[Expr], about: bool, chain: Chain) -> Chain:
    """Of two readings of the first side, the one under which the first link holds."""
    for head in heads:
        trial = Chain(head, chain.scope, chain.cues, chain.reasons)
        if trial.extend(readings, about, readings[0])[1].verdict is not Verdict.WRONG:
            return Chain(head, chain.scope, chain.cues, chain.reasons)
    return chain


def _is_equality(relation: str, right: Expr, chain: Chain) -> bool:
    if relation == "~":  # plain text's ≈, unless a distribution follows
        return not names_in(right) and not is_op(right, "list")
    return relation in ("=", "≈") or (relation == "∈" and is_op(chain.sides[-1], "CI", "PI"))


def _other_relation(chain: Chain, relation: str, right: Expr) -> Finding:
    left, scope = chain.sides[-1], chain.scope
    if relation == "~":
        _note_distribution(left, right, scope)
        return ASSUMED
    if (
        relation == "∈"
        and not is_op(right, "pm")
        and (len(operands(right)) != 2 or not is_op(right, "list"))
    ):
        return ASSUMED
    trial = Trial(scope, Stance(stale=False))
    try:
        outcomes = trial.at(left), trial.at(right)
        if not all(each.is_closed for each in outcomes):
            is_bound = relation == "≠" or any(
                not names_in(side) or isinstance(side, Name) for side in (left, right)
            )
            return (
                ASSUMED if is_bound else unchecked("an inequality between formulas is not decided")
            )
        for mode in Mode:
            if _is_ordered(
                relation, *(trial.but(mode=mode).at(side).value for side in (left, right))
            ):
                return CARRIED if mode is Mode.OWN or chain.astray else HOLDS
    except Undecidable as error:
        return unchecked(error)
    if names_in(left) or names_in(right):
        return (
            ASSUMED if chain.cues.supposes or left == Name("p") else unchecked("it is false here, but may be a condition")
        )
    values = " and ".join(number_text(each.value) for each in outcomes)
    return Finding(Verdict.WRONG, "The comparison is false.", f"The sides are {values}.")


def _is_ordered(relation: str, left: object, right: object) -> bool:
    if relation == "∈" and len(entries(right)) == 2:
        low, high = map(scalar, entries(right))
        return low <= scalar(left) <= high
    if relation not in _ORDERS:
        raise Undecidable(f"the relation {relation} is not decided")
    return bool(_ORDERS[relation](scalar(left), scalar(right)))


def _note_distribution(variable: Expr, law: Expr, scope: Scope) -> None:
    """ε ~ N(0, σ²) gives a mean and a variance."""
    if isinstance(variable, Name) and is_op(law, "call") and operands(law)[0] == Name("N"):
        symbols = mean_symbol(variable), covariance_symbol(variable, variable)
        for symbol, body in zip(symbols, operands(law)[1:], strict=False):
            scope.define(Formula(symbol, (), body, body))
