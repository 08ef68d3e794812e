"""Quantiles and tail areas. `df=None` means the normal distribution."""

from functools import lru_cache
from math import erfc, inf, sqrt


@lru_cache(maxsize=1024)
def t_quantile(probability: float, df: float | None = None) -> float:
    if df is None:
        from statistics import NormalDist

        return NormalDist().inv_cdf(probability)
    from scipy.special import stdtrit

    return float(stdtrit(df, probability))


def t_two_sided(statistic: float, df: float | None = None) -> float:
    if df is None:
        return erfc(abs(statistic) / sqrt(2))
    return f_tail(statistic * statistic, 1, df)


def f_quantile(probability: float, top_df: float, df: float | None = None) -> float:
    from scipy.special import chdtri, fdtri

    if df is None:
        return float(chdtri(top_df, 1 - probability)) / top_df
    return float(fdtri(top_df, df, probability))


def f_tail(statistic: float, top_df: float, df: float | None = None) -> float:
    from scipy.special import chdtrc, fdtrc

    if df is None:
        return float(chdtrc(top_df, top_df * statistic))
    return float(fdtrc(top_df, df, statistic))


@lru_cache(maxsize=1024)
def range_quantile(probability: float, groups: float, df: float | None = None) -> float:
    """A quantile of Tukey's studentized range."""
    from scipy.stats import studentized_range

    return float(studentized_range.ppf(probability, groups, inf if df is None else df))


def range_tail(statistic: float, groups: float, df: float | None = None) -> float:
    from scipy.stats import studentized_range

    return float(studentized_range.sf(statistic, groups, inf if df is None else df))
