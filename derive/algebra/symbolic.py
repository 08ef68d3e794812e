"""The bridge from a SymPy expression to a formula that keeps its order."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeAlias

from derive.algebra.expression import (
    SPECIAL_FUNCTIONS,
    Constant,
    Expr,
    Operand,
    Operation,
    as_expr,
    total,
)
from derive.errors import InputError, unknown

Bindings: TypeAlias = Mapping[str, Any]
_Builder: TypeAlias = Callable[[Bindings], Expr]


def formula(expression: Any, /, **quantities: "Operand | Sequence[Operand]") -> Expr:
    """A SymPy expression with quantities in place of the symbols of the same names.

    Terms and factors are set in the order of the keywords. A `Sum` runs over the lists given for
    its indexed symbols.
    """
    return _compiled(expression, tuple(quantities))(quantities)


@lru_cache(maxsize=512)
def _compiled(expression: Any, names: tuple[str, ...]) -> _Builder:
    return _Compiler(names).compile(expression)


def _operation(operator: str, builders: Sequence[_Builder]) -> _Builder:
    return lambda bound: Operation(operator, tuple([build(bound) for build in builders]))


def _constant(value: Fraction) -> _Builder:
    constant = Constant(value)
    return lambda _: constant


class _Compiler:
    def __init__(self, names: tuple[str, ...]) -> None:
        self.ranks = {name: rank for rank, name in enumerate(names)}

    def compile(self, node: Any) -> _Builder:
        kind = type(node).__name__
        if node.is_Indexed or node.is_Symbol:
            name = str(node.base if node.is_Indexed else node)
            if name not in self.ranks:
                raise unknown("symbol", name, self.ranks, "formula")
            return lambda bound: as_expr(bound[name])
        if node.is_Add:
            return _operation("add", [self.compile(t) for t in sorted(node.args, key=self._place)])
        if node.is_Number and not node.is_negative:
            return _constant(Fraction(str(node)))
        if node.is_Number or node.is_Mul or (node.is_Pow and node.exp.is_negative):
            return self._product(node)
        if node.is_Pow:
            if str(node.exp) == "1/2":
                return _operation("sqrt", [self.compile(node.base)])
            return _operation("pow", [self.compile(node.base), self.compile(node.exp)])
        if kind == "Sum":
            return self._sum(node.function)
        if kind == "Exp1":
            return _operation("exp", [_constant(Fraction(1))])
        if kind in ("Abs", "Pi") or kind in SPECIAL_FUNCTIONS:
            operator = kind if kind in SPECIAL_FUNCTIONS else kind.lower()
            return _operation(operator, [self.compile(each) for each in node.args])
        raise InputError(
            f"cannot show working for {kind}; evaluate it with doit() first", "formula"
        )

    def _ranks_in(self, node: Any) -> list[int]:
        return [self.ranks[name] for name in map(str, node.free_symbols) if name in self.ranks]

    def _place(self, term: Any) -> tuple[int, int]:
        """A term stands where its last-named symbol does: 1 + 1/n, but n - 1."""
        ranks = self._ranks_in(term) or [len(self.ranks) if term.is_negative else -1]
        return max(ranks), min(ranks)

    def _product(self, node: Any) -> _Builder:
        coefficient, factors = node.as_coeff_mul(rational=False)
        size = Fraction(str(abs(coefficient)))
        top, bottom = (
            [_constant(Fraction(part))] if part != 1 else []
            for part in ((size, 1) if coefficient.is_Float else size.as_integer_ratio())
        )
        for factor in sorted(factors, key=lambda each: min(self._ranks_in(each), default=-1)):
            if factor.is_Pow and factor.exp.is_negative:
                bottom.append(self.compile(factor.base**-factor.exp))
            else:
                top.append(self.compile(factor))
        above, below = (
            _operation("mul", side) if len(side) > 1 else (side or [_constant(Fraction(1))])[0]
            for side in (top, bottom)
        )
        product = _operation("div", [above, below]) if bottom else above
        return _operation("neg", [product]) if coefficient.is_negative else product

    def _sum(self, summand: Any) -> _Builder:
        term = self.compile(summand)
        lists = sorted({str(leaf.base) for leaf in summand.free_symbols if leaf.is_Indexed})

        def build(bound: Bindings) -> Expr:
            rows = zip(*(bound[name] for name in lists), strict=True)
            return total(term({**bound, **dict(zip(lists, row, strict=True))}) for row in rows)

        return build
