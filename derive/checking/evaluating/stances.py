"""The assumptions under which a formula is evaluated."""

from dataclasses import dataclass
from enum import IntEnum
from typing import TYPE_CHECKING

from derive.checking.evaluating.scope import Formula

if TYPE_CHECKING:
    from derive.checking.problems.glossary import Slip


class Mode(IntEnum):
    """Whose values names have: the true ones, the writer's honest roundings, or all of theirs."""

    TRUE = 0
    ROUNDED = 1
    OWN = 2


@dataclass(frozen=True, slots=True)
class Stance:
    """`expanded` lists the definitions in force; None is all of them. `variant` picks among the
    meanings of an ambiguous name. `slip` is a mistake that the problem's quantities then carry.

    The flags say what is assumed: the values of names (`valued`), even old ones (`stale`); the
    `usual` meanings of symbols; `independent` variables, even within one fit (`apart`); groups of
    one size (`balanced`); indicators of 0 and 1 (`binary`); letters as `matrices`.
    """

    expanded: frozenset[Formula] | None = None
    valued: bool = True
    stale: bool = True
    mode: Mode = Mode.TRUE
    variant: int = 0
    usual: bool = False
    independent: bool = False
    apart: bool = False
    balanced: bool = False
    binary: bool = False
    matrices: bool = False
    slip: "Slip | None" = None
