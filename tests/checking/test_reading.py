import pytest

from derive import check
from derive.checking.checker import check_text
from derive.checking.reading.display import show
from derive.checking.reading.statements import read_statements


def first_side(text):
    return show(read_statements(text, {"A", "B"})[0].sides[0].readings[0])


@pytest.mark.parametrize(
    ("reading", "spellings"),
    [
        ("b_1", ["b1", "b_1", "b_{1}", "b₁", "$b_{1}$"]),
        ("β̂_1", [r"$\hat\beta_1$", r"$\widehat{\beta}_1$", r"$\hat{\beta_1}$", "β̂₁", "beta1_hat"]),
        ("x̄_A", [r"$\bar x_A$", r"$\overline{x}_{\text{A}}$", "xbar_A", "x̄_A", "x_bar_A"]),
        ("S_{xx,A}", ["$S_{xx,A}$", "Sxx_A", "SxxA", "S_xx,A", "$S_{xx}^{(A)}$"]),
        ("β̂_2 + x_0·β̂_3 + 7", [r"$\hat\beta_2+{x}_{0}\hat\beta_3+7$"]),
        ("b·(x - x̄)", [r"$b(x-\bar{x})$", "b(x − x̄)", "b*(x - xbar)"]),
        ("Var(a + b)", ["Var(a+b)", r"$\operatorname{Var}\left[a+b\right]$", r"${\rm var}(a+b)$"]),
        ("12 + 2·4", ["12+2(4)", "12 + 2 × 4", r"$12 + 2\cdot 4$"]),
        ("Σ[i=1..n] x_i^2", [r"$\sum_{i=1}^nx_i^2$", "sum_{i=1}^n x_i^2", "Σᵢ₌₁ⁿ xᵢ²"]),
        ("∂(Q)/∂b", [r"$\frac{\partial Q}{\partial b}$", "dQ/db", "∂Q/∂b"]),
        ("[[1, 2], [3, 4]]", ["[[1, 2], [3, 4]]", "[1 2; 3 4]"]),
    ],
)
def test_spellings_of_one_formula_are_read_alike(reading, spellings):
    for text in spellings:
        statement = f"{text[:-1]} = 0$" if text.endswith("$") else f"{text} = 0"
        assert first_side(statement) == reading, text


def test_an_unread_symbol_is_named_with_its_column():
    (line,) = check_text(r"So $2 + \heartsuit = 3$.").lines
    assert (line.verdict, line.column) == ("unchecked", 9)
    assert r"\heartsuit" in line.reason


@pytest.mark.parametrize(
    "text",
    [
        "```r\nx = 1 + 1 = 3\n```",
        "<!-- 1 + 1 = 3 -->",
        "\\begin{document}\n% 1 + 1 = 3\n\\includegraphics[width=0.5\\textwidth]{a}\\end{document}",
        "---\ntitle: 1 + 1 = 3\n---\nThe slope is $b$, and $x^2$ is a square.",
        "See [the notes](https://example.org/?a=1+1=3).",
    ],
)
def test_code_comments_and_markup_make_no_claim(text):
    assert not check_text(text).lines


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_file_as_any_editor_saves_it(tmp_path, encoding, newline):
    path = tmp_path / "work.txt"
    rows = ["Margin of error", "m = 1.96 × 0.5 = 0.98", "", "4\u00a0±\u00a0m = [3.02, 4.99]"]
    path.write_bytes(newline.join(rows).encode(encoding))
    assert [(each.line, each.verdict) for each in check(path).lines] == [
        (2, "ok"),
        (4, "wrong"),
    ]
