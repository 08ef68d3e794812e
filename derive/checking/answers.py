"""Typed answers: a number, several numbers, a line or a formula. Nothing is ever executed."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction

from derive.checking.evaluating.scope import Scope
from derive.checking.evaluating.sums import completed
from derive.checking.evaluating.trials import are_identical
from derive.checking.evaluating.values import Exhausted, Undecidable, Value, entries
from derive.checking.evaluating.world import World
from derive.checking.reading.display import show
from derive.checking.reading.parser import parse
from derive.checking.reading.statements import read_formula
from derive.checking.reading.syntax import Expr, Name, Unreadable, names_in
from derive.checking.reading.tokens import (
    Token,
    nesting,
)

__all__ = ["Unreadable", "equivalent", "read_line", "read_number", "read_numbers"]

LONGEST = 1000
_PLAIN = re.compile(r"[-+]?\d{1,30}(\.\d{1,30})?", re.ASCII)
_COMMA_INSIDE = re.compile(r"(?<=\d),(?=\d)")
_THOUSANDS_OR_DECIMALS = re.compile(r"(?<![\d.,])[1-9]\d{0,2},\d{3}(?![\d.,])")
_THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?:(?:,\d{3})+\.\d+|(?:,\d{3}){2,})")
_UNIT = re.compile(
    r"(?<=[\d)\]])(?: *(?:[^\W\d_]{2,}|°[CF]?|[$€£])| +[ghmsLNK]\b)[^\d=(]*(?:\^\d)?$"
)
_SCALE = re.compile(r"illion|thousand|hundred|squared|cubed|percent|\b(?:pi|or|not|ish)\b")


def read_number(text: str) -> Fraction:
    """`9/4`, `2,25`, `−4`, `sqrt(2)`, `1e-3`, `b = 2.25` or `2.25 mm`."""
    if _PLAIN.fullmatch(text.strip()):
        return Fraction(text)
    numbers = _constant_entries(_with_points(_without_unit(text)))
    if len(numbers) != 1:
        raise Unreadable(f"expected one number, but found {len(numbers)}")
    return numbers[0]


def read_numbers(text: str) -> list[Fraction]:
    """`[a, b]`, `(a; b)`, `a to b`, `m ± h`, or a matrix by rows."""
    text = re.sub(r"^\s*(?:from|between)\b", "", _without_unit(text))
    text = re.sub(r" and |\.\.+", " to ", text)
    if re.search(r";|, |±|\+/?-|\\pm| to ", text) and "." not in text:
        rows = text.split(";")
        is_tight_matrix = (
            len(rows) > 1 and any(row.count(",") > 1 for row in rows) and ", " not in text
        )
        text = text if is_tight_matrix or "[[" in text else _with_points(text)
    text = re.sub(r"(?<=\d),(?=\d)", ", ", text.strip()).replace("\n", "; ")
    text = re.sub(r"\]\s*;?\s*\[", "], [", re.sub(r",\s*;", ",", text))
    if re.search(r"\d +-\d", text) and re.fullmatch(r"(?:[\[\]();. \d]|-(?=[\d.]))*", text):
        text = re.sub(r"(?<=\d) +(?=[-\d.])", ", ", text)
    return _constant_entries(text, listed=True)


def read_line(text: str) -> tuple[Fraction, Fraction]:
    """The intercept and the slope of `1.5x-4` or `Δ(x) = -4 + 1,5x`."""
    readings = _last_side(_with_points(text))
    variables = set(names_in(readings[0]))
    if len(variables) > 1:
        raise Unreadable(f"a line has one variable, not {', '.join(sorted(map(show, variables)))}")
    lines = set()
    for expr in readings:
        heights = [_height(expr, variables, x) for x in (0, 1, -7, 101)]
        intercept, next_height = heights[:2]
        if intercept is None or next_height is None:
            continue
        slope = next_height - intercept
        if heights[2:] == [intercept - 7 * slope, intercept + 101 * slope]:
            lines.add((intercept, slope))
    if len(lines) != 1:
        raise Unreadable(
            "it can be read in two ways; add brackets" if lines else "it is not a line"
        )
    return lines.pop()


def equivalent(typed: str, expected_latex: str) -> bool:
    """Whether two formulas agree at random points. Raises Unreadable for a typed non-formula."""
    scope = Scope()
    expected = completed(_last_side(f"${expected_latex}$")[0], scope)
    answers = [completed(each, scope) for each in _last_side(typed)]
    scope.note_roles([expected, *answers])
    with _refusing():
        if any(are_identical(answer, expected, scope) for answer in answers):
            return True
    # With a hat or a subscript left off it may still be right, which only a person can say.
    if strangers := [name for name in names_in(answers[0]) if name not in names_in(expected)]:
        raise Unreadable(f"the key has no '{show(strangers[0])}'")
    return False


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except (Undecidable, Exhausted) as error:
        raise Unreadable(str(error)) from None


def _without_unit(text: str) -> str:
    text = text[: LONGEST + 1].strip().removesuffix(".")
    unit = _UNIT.search(text)
    return text[: unit.start()] if unit and not _SCALE.search(unit[0]) else text


def _with_points(text: str) -> str:
    """The text with each decimal comma as a point."""
    if found := _THOUSANDS_OR_DECIMALS.search(text):
        point, whole = found[0].replace(",", "."), found[0].replace(",", "")
        raise Unreadable(f"{found[0]} may mean {point} or {whole}; type one of those")
    text = _THOUSANDS.sub(lambda number: number[0].replace(",", ""), text)
    if re.search(r"\d[.,]\d+[.,]\d", text):
        raise Unreadable("a number has two decimal marks")
    return _COMMA_INSIDE.sub(".", text)


def _last_side(text: str, listed: bool = False) -> tuple[Expr, ...]:
    if len(text) > LONGEST:
        raise Unreadable(f"it is longer than {LONGEST} characters")
    tokens = read_formula(text)
    relations = [at for at, token in enumerate(tokens) if token.kind == "RELATION"]
    if any(tokens[at].value not in "=≈~∈" for at in relations):
        raise Unreadable("it is an inequality")
    if len(relations) > 1 and any(each.kind == "PROSE" for each in tokens[relations[0] :]):
        raise Unreadable("it gives more than one answer")
    tokens = tokens[relations[-1] + 1 :] if relations else tokens
    while tokens and tokens[-1].kind == "STOP" and tokens[-1].value == ".":
        tokens.pop()
    if not tokens:
        raise Unreadable("it is empty")
    if word := next((token.value for token in tokens if token.kind == "PROSE"), None):
        raise Unreadable(f"cannot read '{word}'")
    return parse(_bracketed(tokens) if listed else tokens)


def _bracketed(tokens: list[Token]) -> list[Token]:
    """A list that was typed with no brackets round it gets a pair."""
    depth, rows = 0, 0
    for token in tokens:
        depth += nesting(token)
        rows += not depth
    if rows == 1:
        return tokens
    return [tokens[0]._replace(kind="OPEN"), *tokens, tokens[-1]._replace(kind="CLOSE")]


def _constant_entries(text: str, listed: bool = False) -> list[Fraction]:
    if "%" in text.rpartition("=")[2]:
        raise Unreadable("a percentage may mean two things here; type a plain number")
    readings = _last_side(text, listed)
    if names := names_in(readings[0]):
        raise Unreadable(f"'{show(names[0])}' is not a number")
    first, *others = (entries(_value(expr, {})) for expr in readings)
    if any(other != first for other in others):
        raise Unreadable("it can be read in two ways; add brackets")
    return first


def _height(expr: Expr, variables: set[Name], x: int) -> Fraction | None:
    try:
        height = _value(expr, dict.fromkeys(variables, Fraction(x)))
    except Unreadable:
        return None
    return height if isinstance(height, Fraction) else None


def _value(expr: Expr, cells: dict[Name, Fraction]) -> Value:
    world = World(Scope(), cells=cells)
    with _refusing():
        value = world.evaluate(expr)
    if world.drawn:
        raise Unreadable("it is not a number")
    return value
