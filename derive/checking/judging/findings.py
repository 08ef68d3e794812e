"""What is found about one link of a chain, and the evidence for it."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction

from derive.algebra.numbers import decimals, fixed, places_for_digits
from derive.calculation.quantities import Mistake
from derive.checking.judging.identities import Trial
from derive.checking.judging.moments import variables_of
from derive.checking.judging.points import SEEDS, SMALL_SEED
from derive.checking.judging.values import Matrix, Undecidable, Value, equal
from derive.checking.reading.display import show
from derive.checking.reading.syntax import Expr, Name

_MOST_CELLS = 16
_MOST_DIGITS = 10**30


class Verdict(StrEnum):
    """In rising order of concern: a line gets the last that any of its links has."""

    OK = "ok"
    UNCHECKED = "unchecked"
    CARRIED = "carried"
    WRONG = "wrong"


@dataclass(frozen=True, slots=True)
class Finding:
    """`reason` gives no answer away; `evidence` may. `assumed` marks a definition or a premise."""

    verdict: Verdict
    reason: str = ""
    evidence: str = ""
    mistakes: Sequence[Mistake] = ()
    assumed: bool = False
    offset: int | None = None


HOLDS = Finding(Verdict.OK)
ASSUMED = Finding(Verdict.OK, assumed=True)
CARRIED = Finding(Verdict.CARRIED, "This follows from an earlier error.")


def unchecked(why: object, offset: int | None = None) -> Finding:
    return Finding(Verdict.UNCHECKED, f"Not checked: {why}.", offset=offset)


def number_text(value: Value, digits: int = 6) -> str:
    if isinstance(value, Matrix):
        rows = [f"[{', '.join(number_text(e, digits) for e in row)}]" for row in value.rows]
        return rows[0] if len(rows) == 1 else f"[{', '.join(rows)}]"
    if not isinstance(value, Fraction):
        return "random"
    if abs(value) > _MOST_DIGITS:
        return "a very large number"
    places = (
        min(20, max(2, places_for_digits(value, digits))) if abs(value) * _MOST_DIGITS > 1 else 0
    )
    short = decimals(value, places)
    return (
        fixed(value, places if short is None else short).rstrip("0").rstrip(".")
        if value.denominator > 1 and places
        else fixed(value, 0)
    )


def counterexample(left: Expr, right: Expr, trial: Trial) -> str:
    """Values of the symbols at which the two sides differ."""
    try:
        first, second = next(
            p
            for p in trial.pairs(left, right, (SMALL_SEED, *SEEDS))
            if not equal(p[0].value, p[1].value)
        )
    except (StopIteration, Undecidable):
        return ""
    cells = {}
    for world in (first.world, second.world):
        cells |= {**world.sizes, **world.drawn, **world.cells}
    lists: dict[str, list[str]] = {}
    for name in sorted(cells, key=lambda each: (each.base not in "nNKk", each)):
        is_datum = name.base in trial.scope.shapes and name.sub and name.sub[-1].isdecimal()
        label = _symbol_text(name._replace(sub=name.sub[:-1]) if is_datum else name)
        lists.setdefault(label, []).append(number_text(cells[name], 4))
    settings = [
        f"{label} = {v[0] if len(v) == 1 else '(' + ', '.join(v) + ')'}"
        for label, v in lists.items()
    ]
    where = (
        f"With {', '.join(settings[:_MOST_CELLS])}{', …' * (len(settings) > _MOST_CELLS)}, t"
        if settings
        else "T"
    )
    values = number_text(first.value), number_text(second.value)
    return f"{where}he left side is {values[0]} and the right side is {values[1]}."


def _symbol_text(name: Name) -> str:
    variables = variables_of(name)
    if variables == [name]:
        return show(name)
    return f"{name.base.split()[0]}({', '.join(map(show, variables))})"
