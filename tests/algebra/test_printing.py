from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction as F

import pytest
import sympy
from hypothesis import given as for_any
from hypothesis import settings
from hypothesis import strategies as st

from derive import InputError, formula, given, sqrt, step
from derive.algebra.latex import latex, linear
from derive.algebra.numbers import fixed, root
from derive.calculation.style import Style
from derive.calculation.working import work
from tests.support.calculator import read_back

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)


@pytest.mark.parametrize(
    ("value", "text"),
    [("-0.004", "0.00"), ("2.675", "2.68"), ("0.125", "0.13"), ("-0.125", "-0.13")],
)
def test_rounding_edges(value, text):
    assert fixed(F(value), 2) == text


@seeded
@for_any(st.decimals(-1000, 1000, places=5), st.integers(0, 4))
def test_rounding_agrees_with_decimal(value, places):
    assert Decimal(fixed(F(value), places)) == value.quantize(Decimal(10) ** -places, ROUND_HALF_UP)


def test_a_rational_root_is_exact():
    assert root(F(49, 9)) == F(7, 3)


def test_lines_are_set_as_by_hand():
    assert (
        linear([("0", ""), ("1", "x"), ("-1", "I(B)"), ("0.00", "I(C)"), ("-2.5", "z")])
        == "x - I(B) - 2.5z"
    )
    assert linear([("0", ""), ("0", "x")]) == "0"


def test_sympy_formulas_follow_the_order_of_their_keywords():
    a, b, x = sympy.symbols("a b x")
    bound = {name: given(name, 2) for name in "bxa"}
    assert latex(formula(a + b * x, **bound)) == "b x + a"
    assert latex(formula(sympy.exp(-a) / (x - 1), **bound)) == r"\frac{\mathrm{exp}(-a)}{x - 1}"
    assert float(step("y", formula(sympy.log(a) * sympy.sqrt(b), **bound))) == pytest.approx(
        0.980258143
    )
    with pytest.raises(InputError, match="unknown symbol 'a'"):
        formula(a + b, b=1)


def test_enough_digits_are_carried():
    mean, slope = step("m", given("", 119) / 3), step("b", given("", 75) / 28)
    assert (
        str(work(step("a", mean - slope * given("x", 3)), Style()))
        == r"a = m - b x \approx 39.6667 - 2.6786(3) \approx 31.631"
    )


def test_working_never_seems_to_round_to_another_answer():
    value = step("v", given("", "7.3348") / 3)
    assert str(work(value, Style())).endswith("2.445")
    assert str(work(value, Style(answer_places=(2,)))).endswith("2.4449")


def test_a_tie_that_rounded_operands_cannot_reach_is_printed_in_full():
    third = step("t", given("", 1) / 3)
    assert str(work(step("p", third * given("w", "0.375")), Style.chosen(2))).endswith("0.125")


@seeded
@for_any(
    st.lists(st.fractions(-50, 50, max_denominator=60).filter(bool), min_size=3, max_size=3),
    st.integers(0, 4),
    st.booleans(),
)
def test_any_line_is_true_on_a_calculator(values, places, fractions):
    a, b, c = (
        step(name, given("", value.numerator) / value.denominator)
        for name, value in zip("abc", values, strict=True)
    )
    for formula_ in (a - b * c, a / b / c, sqrt(a**2 + b**2) - c, -(a - b) * c):
        line = work(step("r", formula_), Style.chosen(places, fractions))
        assert read_back(f"$${line}$$") in ((1, []), (2, []))
