"""Judge a page's statements in order."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from derive.checking.evaluating.scope import Equation, Scope, X
from derive.checking.evaluating.sums import completed
from derive.checking.evaluating.values import Exhausted
from derive.checking.judging.chains import Chain
from derive.checking.judging.cues import Cues
from derive.checking.judging.findings import Finding, Verdict, unchecked
from derive.checking.judging.memory import remember
from derive.checking.judging.relations import is_equality, other_relation
from derive.checking.reading.statements import Side, Statement
from derive.checking.reading.syntax import (
    BLANK,
    Expr,
    Name,
    contains,
    is_op,
    names_in,
    operands,
    walk,
)

_MOST_REASONS = 2
_WORDS_HEEDED = 300


class Judged(NamedTuple):
    """A side, the reading of it that was judged, and the finding on the link that it ends."""

    side: Side
    reading: Expr | None
    finding: Finding | None


def judge(statements: Sequence[Statement], scope: Scope) -> Iterator[Judged]:
    topic = 0
    for position, statement in enumerate(statements, 1):
        cues = Cues(statement)
        scope.age += 1
        if statement.topic != topic or cues.starts_example:
            topic = statement.topic
            scope.start_topic()
        _heed(statement, cues, scope)
        reasons = list(_reasons(statements[position : position + _MOST_REASONS], scope))
        yield from _StatementJudge(statement, cues, scope, reasons).judged()


def _heed(statement: Statement, cues: Cues, scope: Scope) -> None:
    """Take in what the words and the notation say about the statement's symbols."""
    readings = [side.readings[0] for side in statement.sides if side.readings]
    if cues.independence is not None:
        scope.assumes_independence, scope.independence_age = cues.independence, scope.age
    scope.has_special_matrices |= cues.special_matrices
    scope.has_indicators |= cues.indicators
    scope.assumes_balance |= cues.balance
    for part in (part for reading in readings for part in walk(reading)):
        if is_op(part, "transpose") and not contains(part, "list"):
            scope.transposed.update(each for each in operands(part) if isinstance(each, Name))
            scope.uses_matrices |= not all(map(scope.is_defined, names_in(part)))
        scope.has_blocks |= is_op(part, "list") and Name("I") in operands(part)
    has_sums = any(contains(each, "sum") for each in readings)
    has_bars = any(name.accent == "bar" for each in readings for name in names_in(each))
    scope.runs_indices = has_sums or has_bars or any(contains(e, "derivative") for e in readings)
    if len(readings) > 1 and all(X in names_in(each) for each in readings[:2]):
        scope.values.pop(X, None)  # with x on both sides, it is a variable again
    if scope.problem:
        scope.problem.attend(statement.before[-_WORDS_HEEDED:], has_sums)


def _reasons(coming: Sequence[Statement], scope: Scope) -> Iterator[Equation]:
    """The equations given just after a statement, as the reason for it."""
    for statement in coming:
        first, last = statement.sides[0].readings, statement.sides[-1].readings
        if not (first and last and Cues(statement).gives_reason):
            return
        yield Equation(completed(first[0], scope), completed(last[0], scope))


def _is_fitted_line(head: Expr) -> bool:
    name = operands(head)[0] if is_op(head, "call") else head
    return isinstance(name, Name) and name.accent == "hat" and name.base in ("y", "Y")


class _StatementJudge:
    def __init__(
        self, statement: Statement, cues: Cues, scope: Scope, reasons: list[Equation]
    ) -> None:
        self.statement, self.cues, self.scope, self.reasons = statement, cues, scope, reasons
        self.readings = self._prepared()
        self.chains: list[Chain] = []  # one for each reading of the head, until a link picks one

    def _prepared(self) -> list[list[Expr]]:
        scope, problem = self.scope, self.scope.problem
        sides = [
            [completed(each, scope) for each in side.readings] for side in self.statement.sides
        ]
        if problem:
            sides = [[problem.canonical(each) for each in readings] for readings in sides]
            if sides[0] and _is_fitted_line(sides[0][0]):
                sides[1:] = [
                    [problem.as_line(each, scope) for each in readings] for readings in sides[1:]
                ]
        scope.note_roles(readings[0] for readings in sides if readings)
        return sides

    def judged(self) -> Iterator[Judged]:
        was_partial = False
        for side, readings in zip(self.statement.sides, self.readings, strict=True):
            if side.error:
                yield Judged(side, None, unchecked(side.error, side.error.offset))
                continue
            self.scope.start_side()
            try:
                position, finding = self._next(side, readings, was_partial or side.partial)
            except Exhausted as error:
                position, finding, self.chains = 0, unchecked(error), []
            if finding and finding.verdict is Verdict.UNCHECKED:
                self.scope.doubtful.update(e for e in self.readings[0] if isinstance(e, Name))
            was_partial = side.partial
            yield Judged(side, side.readings[position], finding)
        self._close()

    def _next(
        self, side: Side, readings: list[Expr], is_partial: bool
    ) -> tuple[int, Finding | None]:
        """The position of the reading that suits the side best, and the finding on it."""
        if self.chains and is_equality(self.chains[0].sides[-1], side.relation, readings[0]):
            return self._extend(readings, side.relation != "=", is_partial)
        finding = unchecked("the side before it was not checked") if side.relation else None
        if self.chains:
            finding = self._heeded(
                other_relation(self.chains[0], side.relation, readings[0]), is_partial
            )
        self._close()
        ending = (self.readings[-1] or [BLANK])[0]
        self.chains = [
            Chain(head, ending, self.scope, self.cues, self.reasons) for head in readings
        ]
        return 0, finding

    def _extend(self, readings: list[Expr], about: bool, is_partial: bool) -> tuple[int, Finding]:
        tried = []
        for chain in self.chains:
            for position, reading in enumerate(readings):
                tried.append((chain, position, chain.judge(reading, about)))
                if tried[-1][2].verdict is Verdict.OK and not tried[-1][2].assumed:
                    break
        chain, position, finding = min(
            tried, key=lambda each: (_FAVOUR[each[2].verdict], each[2].assumed)
        )
        self.chains = [chain]
        return position, chain.extend(readings[position], self._heeded(finding, is_partial), about)

    def _heeded(self, finding: Finding, is_partial: bool) -> Finding:
        if finding.verdict is Verdict.WRONG and (is_partial or self.cues.denies):
            return unchecked("the words beside it may change what it claims")
        return finding

    def _close(self) -> None:
        if self.chains and not self.cues.denies:
            self.scope.start_side()
            with suppress(Exhausted):
                remember(self.chains[0])


_FAVOUR = {Verdict.OK: 0, Verdict.CARRIED: 1, Verdict.UNCHECKED: 2, Verdict.WRONG: 3}
