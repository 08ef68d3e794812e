"""Functions for authors' formulas. `symbolic.formula` reaches the rest of SymPy's."""

from derive.algebra.expression import Expr, Operand, apply


def exp(value: Operand) -> Expr:
    return apply("exp", value)


def log(value: Operand) -> Expr:
    """The natural logarithm."""
    return apply("log", value)
