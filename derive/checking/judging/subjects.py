"""The sides that a page can give a meaning to."""

from dataclasses import dataclass

from derive.checking.evaluating.moments import covariance_symbol, is_conditional, mean_symbol
from derive.checking.evaluating.scope import family
from derive.checking.evaluating.values import Undecidable
from derive.checking.evaluating.world import World, applied
from derive.checking.reading.display import show
from derive.checking.reading.syntax import (
    INDEX_LETTERS,
    MOMENTS,
    Expr,
    Name,
    Node,
    Number,
    constant,
    contains,
    is_op,
    names_in,
    node,
    operands,
)


@dataclass(frozen=True, slots=True)
class Subject:
    """What a side such as b, Q(a, b), s², Var(X) or Σx names.

    `key` is a text where only a value can be kept. The side is the key to the power `power`.
    """

    key: Name | str
    parameters: tuple[Name, ...] = ()
    power: Expr | None = None

    @property
    def is_pattern(self) -> bool:
        """Whether it stands for many values, as f(x) and c_i do."""
        has_index = isinstance(self.key, Name) and bool(set(self.key.sub) & INDEX_LETTERS)
        return has_index or bool(self.parameters)

    def recurs_in(self, side: Expr, other: Expr) -> bool:
        """Whether the other side speaks of the subject too, and so cannot define it."""
        if is_op(side, "CI", "PI"):  # an interval is built from its own estimate
            return contains(other, "CI", "PI")
        names = (
            names_in(side)[:1] if contains(side, "given") or is_op(side, "call") else names_in(side)
        )
        own = set(map(family, names)) - set(self.parameters)
        return bool(own & set(map(family, names_in(other))))

    def solved(self, body: Expr) -> Expr:
        """What the key is, if the side equals `body`."""
        return (
            body if self.power is None else node("pow", body, node("div", constant(1), self.power))
        )


_HALF = node("div", constant(1), constant(2))


def subject_of(side: Expr, world: World) -> Subject | None:
    if isinstance(side, Name):
        return Subject(side)
    if not isinstance(side, Node):
        return None
    first, *rest = side.args or (side,)
    if side.op == "pow" and isinstance(first, Name) and first.base not in "xy":
        return (
            Subject(first, power=rest[0])
            if isinstance(rest[0], Number) and rest[0].value == 2
            else None
        )
    if side.op == "call" and isinstance(first, Name):
        parameters = tuple(each for each in rest if isinstance(each, Name))
        if len(parameters) == len(rest):
            return Subject(first, parameters)
        is_point = not any(isinstance(each, Name) or is_op(each, "add") for each in rest)
        return Subject(show(side)) if is_point else None
    if side.op in MOMENTS and is_conditional(side):
        return Subject(Name(show(side)))
    if side.op in ("CI", "PI"):
        return Subject(show(side))
    variables = [
        _variable(each, world) for each in side.args if side.op in ("E", "Var", "SE", "Cov")
    ]
    names = [each for each in variables if each is not None]
    if not names or len(names) != len(variables):
        return None
    if side.op == "E":
        return Subject(mean_symbol(names[0]))
    return Subject(covariance_symbol(names[0], names[-1]), power=_HALF if side.op == "SE" else None)


def _variable(expr: Expr, world: World) -> Name | None:
    if is_op(expr, "given"):
        expr = operands(expr)[0]
    if isinstance(expr, Name):
        return expr
    name, *arguments = operands(expr) or (expr,)
    if not is_op(expr, "call") or not isinstance(name, Name) or any(map(names_in, arguments)):
        return None
    try:
        return applied(name, tuple(map(world.evaluate, arguments)))
    except Undecidable:
        return None
