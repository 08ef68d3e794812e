import math
import random
import re
import subprocess

import lxml.etree
import pytest
import sympy

from derive.algebra.latex import Equation, matrix
from derive.documents.maths import typst, unicode
from derive.documents.maths.breaking import Breaker, terms
from derive.documents.maths.mathml import mathml
from derive.documents.maths.skeleton import by_skeleton
from derive.documents.maths.widths import maths_width
from derive.errors import InputError
from tests.support.documents import DEVIATIONS, LONG_SUM, square, working
from tests.support.tools import need

IN_UNICODE = {
    r"\hat\beta_1": "β̂₁",
    r"\bar{x}_A": "x̄_A",
    r"S_{xx,\mathrm{Before}}": "S_xx,Before",
    r"\frac{4 + 5}{2 + 2}": "(4 + 5)/(2 + 2)",
    r"\frac{1}{2x}": "1/(2x)",
    r"\frac{\frac{1}{2}}{3}": "(1/2)/3",
    r"\frac{3}{-2}": "3/(−2)",
    r"\frac{31}{3} x": "(31/3)x",
    r"-\frac{31}{3} - (-2)": "−31/3 − (−2)",
    r"\left(\frac{1}{2}\right)^2": "(1/2)²",
    r"\sqrt{0.842}": "√0.842",
    r"\sqrt{2 x}": "√(2x)",
    r"\sqrt{2} x": "√2 · x",
    r"\sqrt{s^2}": "√(s²)",
    r"2(3)(-0.04)": "2(3)(−0.04)",
    r"-1 \pm 1.96(0.9) \approx [-2.8, -0.8]": "−1 ± 1.96(0.9) ≈ [−2.8, −0.8]",
    r"\sum_{g=1}^{K} n_g": "Σ[g=1..K] n_g",
    r"\frac{\partial Q}{\partial b}": "∂Q/∂b",
    r"\mathrm{Var}(a) + 2 x \mathrm{Cov}(a, b)": "Var(a) + 2x Cov(a, b)",
    r"T V T^\top": "TVTᵀ",
    r"1.5 \times 10^{-12}": "1.5 × 10⁻¹²",
    r"|-3| \le \left|x\right|": "|−3| ≤ |x|",
    r"x^* \text{ if } b \ne 0": "x* if b ≠ 0",
    r"\widehat{\mathrm{Var}}(\overline{xy})": "V̂ar(x̄ȳ)",
    r"\text{as $x_1$ is} \ln y": "as x₁ is ln y",
    r"1{,}000 p^k (1 - p)": "1,000p^k (1 − p)",
    r"\binom{n}{k}": "(n choose k)",
    r"\begin{bmatrix} 1 & -2 \\ 3 & 4 \end{bmatrix}": "[1, −2; 3, 4]",
}


@pytest.mark.parametrize(("latex", "text"), IN_UNICODE.items())
def test_unicode(latex, text):
    assert unicode.one_line(latex) == text


def test_a_matrix_is_laid_out_in_rows():
    latex = "V = " + matrix([["0.64", "-4"], ["1", "2"], ["3", "40"]])
    assert unicode.lines(latex) == ["    ⎡0.64  −4⎤", "V = ⎢   1   2⎥", "    ⎣   3  40⎦"]


@pytest.mark.parametrize(
    ("latex", "cause"),
    [
        (r"\foo x", r"unknown command \foo"),
        (r"\frac{1}", "lacks its argument"),
        (r"\frac{1}{2", "never closed"),
        ("x}", "closes nothing"),
        (r"\left( x", "missing right"),
        ("x^", "missing super"),
        ("x_1_2", "double subscripts"),
        ("a & b", "inside an environment"),
        (r"\begin{foo} x \end{foo}", "unknown environment 'foo'"),
        (r"\begin{bmatrix} 1 \end{pmatrix}", "closes nothing"),
    ],
)
@pytest.mark.parametrize("convert", [mathml, typst.convert, unicode.one_line])
def test_broken_latex_is_named(convert, latex, cause):
    with pytest.raises(InputError) as error:
        convert(latex)
    assert f"'{latex}'" in str(error.value)
    assert cause in str(error.value)


def test_mathml_keeps_to_what_browsers_set():
    latex = r"\boxed{\mathrm{Var}} \boldsymbol{\beta} \pm " + square(2, "1") + r"^\top"
    root = lxml.etree.fromstring(f"<math>{mathml(latex)}</math>")
    assert "".join(root.itertext()) == "Var𝜷±1111⊤"
    assert set(root.xpath("//@mathvariant")) == {"normal"}
    assert not root.xpath("//menclose | //msup[count(*) != 2]")


@pytest.mark.parametrize("latex", [*IN_UNICODE, r"\frac12 + x_12 + x^{10}", r"1\hspace{2em}97531"])
@pytest.mark.parametrize("convert", [typst.convert, unicode.one_line])
def test_a_skeleton_gives_what_converting_afresh_gives(convert, latex):
    cached = by_skeleton(convert)
    for formula in (latex, latex.replace("2", "7")):
        assert cached(formula) == convert(formula)


def test_variants_share_one_conversion():
    calls = []
    convert = by_skeleton(lambda latex: calls.append(latex) or latex.upper())
    assert [convert("a + 1.5"), convert("a + 20")] == ["A + 1.5", "A + 20"]
    assert len(calls) == 1


def test_estimated_widths_are_close_to_tex_and_rarely_under(tmp_path):
    sides = [side for row in working() for _, side in row.sides]
    formulas = [*IN_UNICODE, *sides, DEVIATIONS, square(6, "-773463.378")]
    boxes = "".join(rf"\sbox0{{$\displaystyle {f}$}}\typeout{{W=\the\wd0}}" for f in formulas)
    preamble = r"\documentclass{article}\usepackage{amsmath}\begin{document}"
    (tmp_path / "w.tex").write_text(preamble + boxes + r"\end{document}")
    log = subprocess.check_output([need("pdflatex"), "w.tex"], cwd=tmp_path, text=True)
    for formula, points in zip(formulas, re.findall(r"W=([\d.]+)", log), strict=True):
        ems = float(points) / 10
        assert 0.97 * ems - 0.3 < maths_width(formula) < 1.2 * ems + 1, formula


def lines(rows, room):
    return [line for group in Breaker(room).groups(rows) for line in group.lines]


def test_a_chain_stays_on_one_line_or_breaks_before_a_relation():
    row = Equation("b", [("=", "4.25 + 5.25"), ("<", "10.125 + 2"), (r"\le", "13")], "why")
    assert [line.right for line in lines([row], 30)] == [r"= 4.25 + 5.25 < 10.125 + 2 \le 13"]
    assert [(line.left, line.right, line.reason) for line in lines([row], 11)] == [
        ("b", "= 4.25 + 5.25", ""),
        ("", r"< 10.125 + 2 \le 13", "why"),
    ]


def test_only_top_level_operations_are_places_to_break():
    latex = r"-a^{1+2} - \left(b - c\right) + 2(-3 + d) \pm \frac{e + f}{2} \cdot -1"
    assert list(terms(latex, lambda term: len(term) < 30)) == [
        "-a^{1+2}",
        r"- \left(b - c\right)",
        "+ 2(-3 + d)",
        r"\pm \frac{e + f}{2} \cdot -1",
    ]


def test_a_long_left_side_has_its_own_line():
    first, second = lines([Equation(DEVIATIONS, [("=", DEVIATIONS)])], 25)
    assert (first.left, first.right, second.right) == ("", DEVIATIONS, f"= {DEVIATIONS}")


@pytest.mark.parametrize("seed", range(20))
def test_broken_lines_fit_and_lose_nothing(seed):
    draw = random.Random(seed)
    terms = LONG_SUM.split(" + ")

    def side():
        return " - ".join(draw.choices(terms, k=draw.randint(1, 6)))

    rows = [Equation(draw.choice(["y", side()]), [("=", side()), ("<", side())]) for _ in range(5)]
    room = draw.uniform(22, 40)
    assert all(group.width <= room for group in Breaker(room).groups(rows))
    printed = " ".join(f"{line.left} {line.right}" for line in lines(rows, room))
    assert printed.split() == " ".join(map(str, rows)).split()


@pytest.mark.parametrize(
    ("latex", "python"),
    [
        (r"\frac{%s}{3 + 4}", "(%s)/7"),
        (r"\left(%s\right)^2", "(%s)**2"),
        (r"1 - \sqrt{\frac{%s}{7}}", "1 - sqrt((%s)/7)"),
    ],
)
def test_a_fraction_or_root_too_wide_for_the_page_keeps_its_value(latex, python):
    total = " + ".join(map(str, range(1000, 1030)))
    broken = lines([Equation("b", [("=", latex % total)])], 30)
    assert max(line.width for line in broken) <= 30
    text = " ".join(line.right for line in broken)[1:].replace("{1/2}", "(1/2)")
    assert sympy.sympify(text) == sympy.sympify(python % total)


def random_formula(draw, depth):
    """LaTeX, and its value."""
    if depth == 0:
        number = draw.randint(2, 30)
        return str(number), float(number)
    (a, x), (b, y) = (random_formula(draw, draw.randrange(depth)) for _ in "ab")
    forms = [
        (rf"\frac{{{a}}}{{{b}}}", x / y),
        (rf"{a} + {b}", x + y),
        (rf"\sqrt{{{a}}}", x**0.5),
        (rf"\left({a}\right)^2", x**2),
        (rf"({a})({b})", x * y),
        (rf"\frac{{{a}}}{{7}} \left({b}\right)", x / 7 * y),
        (rf"3 \sqrt{{{a}}} ({b})", 3 * x**0.5 * y),
        (rf"\frac{{{a}}}{{\sqrt{{{b}}}}}", x / y**0.5),
        (rf"\frac{{-({a})}}{{-({b})}}", x / y),
    ]
    return draw.choice(forms)


def test_unicode_keeps_the_value_on_a_calculator():
    for seed in range(150):
        latex, value = random_formula(random.Random(seed), 3)
        typed = unicode.one_line(latex).translate({ord("−"): "-", ord("·"): "*", ord("²"): "**2"})
        typed = re.sub(r"(?<=[\d)]) ?(?=[(√])", "*", typed)
        typed = re.sub(r"√(\d+)", r"√(\1)", typed).replace("√", "sqrt")
        assert eval(typed, {"sqrt": math.sqrt}) == pytest.approx(value), latex
