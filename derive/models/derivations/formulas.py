"""The formulas that the derivations end in, under the plain names that worked solutions bind."""

from functools import cache

from sympy import Expr, IndexedBase, Sum, Symbol, symbols

a, b, x, t, n, s2, xbar, ybar = symbols("a b x t n s2 xbar ybar")
Sxx, Sxy, Syy, gap_x, gap_y = symbols("Sxx Sxy Syy gap_x gap_y")


def _root(linear: Expr, unknown: Symbol) -> Expr:
    return -linear.xreplace({unknown: 0}) / linear.diff(unknown)


def _squares() -> Expr:
    return Syy - 2 * b * Sxy + b**2 * Sxx


def _variance(u: Expr, v: Expr, var_u: Expr, var_v: Expr, cov: Expr | int = 0) -> Expr:
    return u**2 * var_u + 2 * u * v * cov + v**2 * var_v


@cache
def group_slope() -> Expr:
    return _root(_squares().diff(b), b)


@cache
def pooled_slope() -> Expr:
    g, count = symbols("g K")
    return group_slope().xreplace(
        {each: Sum(IndexedBase(each.name)[g], (g, 1, count)) for each in (Sxx, Sxy)}
    )


@cache
def group_intercept() -> Expr:
    return _root(ybar - line_value().xreplace({x: xbar}), a)


@cache
def line_value() -> Expr:
    return a + b * x


@cache
def crossing() -> Expr:
    return _root(line_value(), x)


@cache
def adjusted_gap() -> Expr:
    return group_intercept().xreplace({ybar: gap_y, xbar: gap_x})


@cache
def line_variance() -> Expr:
    return _variance(1, x, *symbols("var_a var_b cov_ab"))


@cache
def difference_variance() -> Expr:
    return _variance(1, -1, *symbols("var_1 var_0 cov_10"))


@cache
def slope_variance() -> Expr:
    return s2 * Sxx * group_slope().diff(Sxy) ** 2


@cache
def fitted_mean_variance() -> Expr:
    return s2 * _variance(1, x - xbar, 1 / n, slope_variance() / s2)


@cache
def adjusted_gap_variance() -> Expr:
    n_1, n_0 = symbols("n_1 n_0")
    return s2 * _variance(1, -gap_x, 1 / n_1 + 1 / n_0, slope_variance() / s2)


@cache
def prediction_variance() -> Expr:
    return _variance(1, -1, s2, Symbol("var_mean"))


@cache
def residual_sum_of_squares() -> Expr:
    return _squares().xreplace({b: group_slope()})


@cache
def johnson_neyman() -> tuple[Expr, Expr, Expr]:
    from sympy import Mul

    quadratic = (line_value() ** 2 - t**2 * line_variance()).expand()
    square, linear, constant = (quadratic.coeff(x, power) for power in (2, 1, 0))
    return square, Mul(2, linear / 2, evaluate=False), constant
