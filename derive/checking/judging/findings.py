"""What is found about one link of a chain."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from derive.calculation.quantities import Mistake


class Verdict(StrEnum):
    """In rising order of concern: a line gets the last that any of its links has."""

    OK = "ok"
    UNCHECKED = "unchecked"
    CARRIED = "carried"
    WRONG = "wrong"


@dataclass(frozen=True, slots=True)
class Finding:
    """`reason` gives no answer away; `evidence` may.

    `assumed` marks a definition or a premise, and `is_step` a step in solving equations.
    """

    verdict: Verdict
    reason: str = ""
    evidence: str = ""
    mistakes: Sequence[Mistake] = ()
    assumed: bool = False
    is_step: bool = False
    offset: int | None = None


_FROM_AN_ERROR = "This follows from an earlier error."
HOLDS = Finding(Verdict.OK)
ASSUMED = Finding(Verdict.OK, assumed=True)
CARRIED = Finding(Verdict.CARRIED, _FROM_AN_ERROR)


def valid_step(astray: bool) -> Finding:
    if astray:
        return Finding(Verdict.CARRIED, _FROM_AN_ERROR, is_step=True)
    return Finding(Verdict.OK, is_step=True)


def unchecked(why: object, offset: int | None = None) -> Finding:
    return Finding(Verdict.UNCHECKED, f"Not checked: {why}.", offset=offset)
