"""Relations other than equality: inequalities, membership and distributions."""

import operator

from derive.checking.evaluating.moments import covariance_symbol, mean_symbol
from derive.checking.evaluating.scope import Formula, Scope
from derive.checking.evaluating.stances import Mode
from derive.checking.evaluating.values import Undecidable, Value, entries, scalar
from derive.checking.judging.chains import Chain
from derive.checking.judging.evidence import number_text
from derive.checking.judging.findings import ASSUMED, CARRIED, HOLDS, Finding, Verdict, unchecked
from derive.checking.reading.syntax import Expr, Name, is_op, names_in, operands

_ORDERS = {"<": operator.lt, ">": operator.gt, "≤": operator.le, "≥": operator.ge, "≠": operator.ne}


def is_equality(left: Expr, relation: str, right: Expr) -> bool:
    if relation == "~":  # plain text's ≈, unless a distribution follows
        return not names_in(right) and not is_op(right, "list")
    return relation in ("=", "≈") or (relation == "∈" and is_op(left, "CI", "PI"))


def other_relation(chain: Chain, relation: str, right: Expr) -> Finding:
    """The finding on the relation between the chain's last side and `right`."""
    sides = chain.sides[-1], right
    if relation == "~":
        _note_distribution(*sides, chain.scope)
        return ASSUMED
    is_interval = is_op(right, "pm", "list") and len(operands(right)) == 2
    if relation == "∈" and not is_interval:
        return ASSUMED
    try:
        outcomes = [chain.fresh.at(side) for side in sides]
        if not all(each.is_closed for each in outcomes):
            is_condition = any(isinstance(side, Name) or not names_in(side) for side in sides)
            if is_condition or relation == "≠":
                return ASSUMED
            return unchecked(f"{relation} between two formulas is not decided")
        for mode in Mode:
            if _is_true(relation, *(chain.fresh.but(mode=mode).at(side).value for side in sides)):
                return CARRIED if mode is Mode.OWN or chain.astray else HOLDS
    except Undecidable as error:
        return unchecked(error)
    if chain.cues.is_hypothetical or sides[0] == Name("p"):
        return ASSUMED
    if any(map(names_in, sides)):
        return unchecked("it is false here, but may be meant as a condition")
    values = " and ".join(number_text(each.value) for each in outcomes)
    return Finding(Verdict.WRONG, "The comparison is false.", f"The sides are {values}.")


def _is_true(relation: str, left: Value, right: Value) -> bool:
    if relation == "∈":
        ends = list(map(scalar, entries(right)))
        return ends[0] <= scalar(left) <= ends[-1]
    if relation not in _ORDERS:
        raise Undecidable(f"the relation {relation} is not decided")
    return bool(_ORDERS[relation](scalar(left), scalar(right)))


def _note_distribution(variable: Expr, law: Expr, scope: Scope) -> None:
    """ε ~ N(0, σ²) gives a mean and a variance."""
    if isinstance(variable, Name) and is_op(law, "call") and operands(law)[0] == Name("N"):
        symbols = mean_symbol(variable), covariance_symbol(variable, variable)
        for symbol, body in zip(symbols, operands(law)[1:], strict=False):
            scope.define(Formula(symbol, (), body, body))
