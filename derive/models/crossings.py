"""Where two lines may truly cross: Fieller's set, whose ends are the Johnson–Neyman boundaries."""

from dataclasses import dataclass
from fractions import Fraction
from math import pi, tan

from derive.algebra.expression import sqrt
from derive.algebra.symbolic import formula
from derive.calculation.quantities import Evaluation, Quantity, step
from derive.models.derivations import formulas
from derive.models.inference import Inference

_SCAN_POINTS = 200


@dataclass(frozen=True)
class FiellerSet:
    """The x at which the interval for the difference holds zero.

    `shape` is "between" the boundaries, "outside" them, "below" or "above" a single one,
    "everywhere", or "uneven" for more than two. `steps` is the working, where there is any.
    """

    shape: str
    boundaries: list[Quantity]
    steps: list[Quantity]


def fieller_set(inference: Inference, group: int, minus: int) -> FiellerSet | None:
    """None where the difference has no uncertainty."""
    fit = inference.fit
    var_a, cov_ab, var_b = inference.variances.gap_parts(group, minus)
    if not var_a.value and not var_b.value:
        return None
    if inference.problem.variance == "separate" and fit.has_moments:
        return _scanned(inference, group, minus)
    critical = inference.pair_critical(inference.df)
    bound = {"a": fit.intercept_gap(group, minus), "b": fit.slope_gap(group, minus), "t": critical}
    bound |= {"var_a": var_a, "cov_ab": cov_ab, "var_b": var_b}
    a, b, c = (
        step(f"q_{power}", formula(coefficient, **bound))
        for power, coefficient in zip("210", formulas.johnson_neyman(), strict=True)
    )
    if not a.value and b.value:
        return FiellerSet("below" if b.value > 0 else "above", [step("x_L", -c / b)], [a, b, c])
    discriminant = step("d", b**2 - 4 * a * c)
    steps = [a, b, c, discriminant]
    if discriminant.value <= 0 and a.value <= 0:
        return FiellerSet("everywhere", [], steps)
    roots = [(-b - sqrt(discriminant)) / (2 * a), (-b + sqrt(discriminant)) / (2 * a)]
    if a.value < 0:
        roots.reverse()
    boundaries = [step("x_L", roots[0]), step("x_U", roots[1])]
    return FiellerSet("between" if a.value > 0 else "outside", boundaries, steps)


def _scanned(inference: Inference, group: int, minus: int) -> FiellerSet:
    """Satterthwaite's degrees of freedom change with x, so no quadratic gives the boundaries."""
    from scipy.optimize import brentq

    _, cov_ab, var_b = inference.variances.gap_parts(group, minus)
    centre = inference.fit.point(-cov_ab.value / var_b.value)
    inferred = inference.difference(group, minus, centre)
    scale = (float(inferred.variance) / float(var_b)) ** 0.5

    def x_at(angle: float) -> Fraction:  # angles reach the whole real line
        return centre.value + Fraction(scale * tan(angle))

    def excess(angle: float) -> float:
        """Positive where the interval excludes zero."""
        value = Evaluation({centre: x_at(angle)})
        statistic = float(value(inferred.estimate) / value(inferred.se))
        p = inference.adjusted_p(statistic, float(value(inferred.df)) if inferred.df else None)
        return float(1 - inference.problem.level) - p

    limit = pi / 2 - 1e-9
    angles = [limit * (2 * i / _SCAN_POINTS - 1) for i in range(_SCAN_POINTS + 1)]
    excludes = [excess(angle) > 0 for angle in angles]
    roots = [
        x_at(brentq(excess, angles[i], angles[i + 1], xtol=1e-14))
        for i in range(_SCAN_POINTS)
        if excludes[i] != excludes[i + 1]
    ]
    shapes = {
        (0, False): "everywhere",
        (1, False): "below",
        (1, True): "above",
        (2, False): "outside",
        (2, True): "between",
    }
    names = ["x_L", "x_U"] if len(roots) <= 2 else [f"x_{i}" for i in range(1, len(roots) + 1)]
    boundaries = [Quantity(name, root) for name, root in zip(names, roots, strict=False)]
    return FiellerSet(shapes.get((len(roots), excludes[0]), "uneven"), boundaries, [])
