"""Judge a statement link by link, and keep what it establishes."""

from dataclasses import replace

from derive.checking.judging.cues import Cues
from derive.checking.judging.failures import Failure
from derive.checking.judging.findings import CARRIED, HOLDS, Finding, Verdict, unchecked
from derive.checking.judging.identities import Trial
from derive.checking.judging.links import Link
from derive.checking.judging.memory import Memory, repaired
from derive.checking.judging.numerals import is_result
from derive.checking.judging.rounding import Agreement
from derive.checking.judging.scope import Equation, Scope
from derive.checking.judging.values import Exhausted, Undecidable
from derive.checking.judging.world import Stance, World
from derive.checking.problems.diagnosis import diagnose
from derive.checking.problems.glossary import Slip
from derive.checking.reading.syntax import Expr, Name, names_in
from derive.models import mistakes


class Chain:
    """`astray` says whether the latest side has parted from the true value of the first."""

    def __init__(self, head: Expr, scope: Scope, cues: Cues, reasons: list[Equation]) -> None:
        self.scope, self.cues, self.reasons = scope, cues, reasons
        self.sides = [head]
        self.meanings = scope.problem.meanings_of(head, World(scope)) if scope.problem else []
        self.origin = head
        self.astray = False
        self.first: Finding | None = None
        self.premises: list[tuple[Expr, Expr]] = []

    def extend(self, readings: list[Expr], about: bool, last: Expr) -> tuple[Expr, Finding]:
        """Judge the next side by the reading that suits it best. `last` ends the whole chain."""
        self.scope.start_side()
        try:
            judged = []
            for reading in readings:
                judged.append((reading, self._judged(reading, about, last)))
                if judged[-1][1].verdict in (Verdict.OK, Verdict.CARRIED):
                    break
            side, finding = judged[-1] if judged[-1][1].verdict is not Verdict.WRONG else judged[0]
            finding = self._followed(side, finding, about)
        except Exhausted as error:
            side, finding = readings[0], unchecked(error)
        self.first = self.first or finding
        if finding.assumed:
            self.premises.append((self.sides[-1], side))
        self.sides.append(side)
        return side, finding

    def _link(self, left: Expr, right: Expr, about: bool) -> Link:
        is_first = left is self.sides[0] and (len(self.sides) == 1 or bool(self.meanings))
        return Link(left, right, self.scope, self.cues, about, is_first, self.meanings)

    def _judged(self, side: Expr, about: bool, last: Expr) -> Finding:
        previous, head = self.sides[-1], self.sides[0]
        link = self._link(previous, side, about)
        finding = link.confirmation()
        meets_head = (
            bool(self.meanings)
            and previous is not head
            and bool(names_in(previous))
            and not names_in(side)
        )
        if finding and (finding is CARRIED or self.astray or not meets_head):
            return finding
        if previous is not self.origin:
            against_origin = self._link(self.origin, side, about)
            agreement = against_origin.agreement(against_origin.valued)
            if agreement:
                return finding or self._after_a_leap(link, agreement)
            if meets_head and (finding or not self._is_closed(previous)):
                link = against_origin
        elif (
            len(self.sides) == 1
            and is_result(head)
            and self._link(side, head, about).confirmation()
        ):
            return HOLDS
        failure = Failure(link).finding()
        if failure.verdict is Verdict.WRONG and self._holds_for_the_reason_given(link):
            return HOLDS
        if failure.assumed and not link.is_first and not self._is_closed(previous):
            failure = self._against_last_value(side, about) or failure
        return self._diagnosed(failure, side, about, last) if self.meanings else failure

    def _is_closed(self, side: Expr) -> bool:
        trial = Trial(self.scope, Stance(stale=False))
        return trial.can_value(side) and trial.at(side).is_closed

    def _after_a_leap(self, link: Link, agreement: Agreement) -> Finding:
        """The side is right, though it does not come from the one before."""
        return HOLDS if agreement is Agreement.SOUND else CARRIED

    def _against_last_value(self, side: Expr, about: bool) -> Finding | None:
        earlier = next((each for each in reversed(self.sides[1:]) if not names_in(each)), None)
        if earlier is None or names_in(side):
            return None
        link = self._link(earlier, side, about)
        return link.confirmation() or Failure(link).finding()

    def _holds_for_the_reason_given(self, link: Link) -> bool:
        """A step may come before its reason: "..., since Σw = 1"."""
        if not self.reasons or not link.has_names:
            return False
        kept = self.scope.equations.copy()
        self.scope.equations.extend(self.reasons)
        try:
            return any(link.agreement(trial) for trial, _ in link.constrained_trials())
        finally:
            self.scope.equations = kept

    def _diagnosed(self, finding: Finding, side: Expr, about: bool, last: Expr) -> Finding:
        if finding.verdict is Verdict.OK or (
            finding.verdict is Verdict.UNCHECKED and not self._is_closed(side)
        ):
            return finding
        assert self.scope.problem is not None
        link = self._link(self.sides[0], side, about)
        comparison = link.comparison(link.valued)
        found = []
        for latitude in (1, 3):

            def gives(variant: int, slip: Slip, latitude: int = latitude) -> bool:
                return comparison.fits(Stance(variant=variant, slip=slip), latitude)

            found = found or diagnose(self.scope.problem, self.meanings, side, gives)
        if not found:
            return finding
        ending = self._link(self.sides[0], last, about)
        if found == [mistakes.Z_FOR_T] and last is not side and ending.agreement(ending.valued):
            return HOLDS
        return replace(
            finding,
            verdict=Verdict.WRONG,
            mistakes=found,
            reason=finding.reason
            if finding.verdict is Verdict.WRONG
            else "This is not the right value.",
        )

    def _followed(self, side: Expr, finding: Finding, about: bool) -> Finding:
        """Track whether the chain is still on its true value."""
        if len(self.sides) == 1 and finding.assumed and not self.meanings:
            self.origin = (
                side
                if isinstance(self.sides[0], Name) or not self._is_closed(self.sides[0])
                else self.origin
            )
        elif finding.assumed and not self.meanings:
            self.origin = side
        if self.origin is side or (len(self.sides) == 1 and not self.meanings):
            truth = repaired(self.origin, self.scope)
            if (
                truth is not self.origin
                and finding.verdict is Verdict.OK
                and (not is_result(side) or self.origin is not side)
            ):
                self.origin, self.astray = truth, True
                return (
                    CARRIED
                    if finding.assumed and not names_in(side)
                    else self._back_on_track(side, finding, about)
                )
        if finding.verdict in (Verdict.WRONG, Verdict.CARRIED):
            self.astray = True
            return finding
        return self._back_on_track(side, finding, about) if self.astray else finding

    def _back_on_track(self, side: Expr, finding: Finding, about: bool) -> Finding:
        link = self._link(self.origin, side, about)
        is_solving = (
            self.first is not None
            and self.first.verdict is not Verdict.OK
            and not self.meanings
            and isinstance(self.origin, Name)
        )
        if not is_solving and link.agreement(link.valued) is Agreement.SOUND:
            self.astray = False
            return finding
        return CARRIED if finding.verdict is Verdict.OK else finding

    def close(self) -> None:
        if len(self.sides) > 1 and self.first:
            self.scope.start_side()
            try:
                Memory(self.scope, self.cues).keep(self)
            except Undecidable:
                return
