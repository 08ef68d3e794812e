"""The tree of a formula as it was written."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple, TypeAlias

INDEX_LETTERS = frozenset("ijklgh")
MOMENTS = frozenset({"E", "Var", "Cov", "SE", "Corr"})
DOT, PRIME = "·", "′"


class Unreadable(ValueError):
    """Text that is not maths as we know it. `offset` counts characters from the text's start."""

    def __init__(self, reason: str, offset: int = 0) -> None:
        super().__init__(reason)
        self.offset = offset


@dataclass(frozen=True, slots=True, eq=False)
class Number:
    """`places` tells 0.70 from 0.7, and is None for a whole number. 0.66... is `truncated`."""

    value: Fraction
    text: str
    places: int | None = None
    truncated: bool = False


class Name(NamedTuple):
    """`b1`, `b_1` and `b_{1}` are one name. `accent` is hat, bar or tilde; `mark` is a star."""

    base: str
    accent: str = ""
    sub: tuple[str, ...] = ()
    mark: str = ""


@dataclass(frozen=True, slots=True, eq=False)
class Node:
    """An operator over operands. Those whose operands are not plain from their names:

    call(name, *arguments); sum(index, first, last, body); derivative(variable, body);
    list(*items), for intervals and vectors; matrix(*lists); pm(centre, margin).
    """

    op: str
    args: tuple["Expr", ...]


Expr: TypeAlias = Number | Name | Node

# A part of a sum that the writer left out.
BLANK = Name("")
ONES = Name("𝟏")


def node(op: str, *args: Expr) -> Node:
    return Node(op, args)


def constant(value: Fraction | int) -> Number:
    return Number(Fraction(value), str(value))


def is_op(expr: Expr, *ops: str) -> bool:
    return type(expr) is Node and expr.op in ops


def operands(expr: Expr) -> tuple[Expr, ...]:
    return expr.args if type(expr) is Node else ()


def walk(expr: Expr) -> Iterator[Expr]:
    stack = [expr]
    while stack:
        each = stack.pop()
        yield each
        if type(each) is Node:
            stack.extend(reversed(each.args))


def names_in(expr: Expr) -> list[Name]:
    return [each for each in walk(expr) if type(each) is Name and each.base]


def contains(expr: Expr, *ops: str) -> bool:
    return any(type(each) is Node and each.op in ops for each in walk(expr))


def rewritten(expr: Expr, rule: Callable[[Expr], Expr | None]) -> Expr:
    """The tree with each outermost part that `rule` answers for replaced by its answer."""
    replacement = rule(expr)
    if replacement is not None:
        return replacement
    if type(expr) is Node:
        return Node(expr.op, tuple([rewritten(each, rule) for each in expr.args]))
    return expr


def unsigned(expr: Expr) -> tuple[int, Expr]:
    """The sign in front of a term, and the rest of it."""
    sign = 1
    while type(expr) is Node and expr.op == "neg":
        sign, expr = -sign, expr.args[0]
    return sign, expr


def is_zero(expr: Expr) -> bool:
    return isinstance(expr, Number) and not expr.value


def difference(left: Expr, right: Expr) -> Node:
    return Node("add", (*terms(left), *(node("neg", term) for term in terms(right))))


def terms(expr: Expr) -> tuple[Expr, ...]:
    return operands(expr) if is_op(expr, "add") else (expr,)


def factors(expr: Expr) -> tuple[Expr, ...]:
    return operands(expr) if is_op(expr, "mul") else (expr,)
