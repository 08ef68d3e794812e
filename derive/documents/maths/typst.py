"""Formulas in Typst's notation. Every sign is escaped, so none is ever read as Typst's syntax."""

import re
from collections.abc import Iterable
from xml.etree.ElementTree import Element

from derive.documents.maths.structure import (
    BAR,
    HAT,
    LARGE_OPERATORS,
    TILDE,
    fenced,
    parse,
)

_ACCENTS = {HAT: "hat", BAR: "macron", TILDE: "tilde", "→": "arrow", "˙": "dot", "¨": "dot.double"}
_STRETCHED = {"⏞": "overbrace", "⏟": "underbrace", "―": "underline"}
_SCRIPTS = {"msub": "b", "msup": "t", "msubsup": "bt", "munder": "b", "mover": "t"}
_SCRIPTS["munderover"] = "bt"
_LENGTH = re.compile(r"-?[\d.]+(em|pt|mm|cm|in)")


def string(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def convert(latex: str) -> str:
    return _maths(parse(latex))


def _maths(element: Element) -> str:
    match element.tag:
        case "mi" | "mn" | "mo":
            return _token(element)
        case "mtext":
            return f"#text({string((element.text or '').replace(chr(0xA0), ' '))});"
        case "mspace":
            width = element.get("width", "")
            return f"#h({width})" if _LENGTH.fullmatch(width) else ""
        case "mfrac" if element.get("linethickness") == "0":
            return f"vec(delim: #none, {_maths(element[0])}, {_maths(element[1])})"
        case "mfrac":
            return f"frac({_maths(element[0])}, {_maths(element[1])})"
        case "msqrt":
            return f"sqrt({_row(element)})"
        case "mroot":
            return f"root({_maths(element[1])}, {_maths(element[0])})"
        case tag if tag in _SCRIPTS:
            return _scripted(element)
        case "mtable":
            return _table(element, "#none")
        case "menclose":
            return f"boxed({_row(element)})"
        case "mphantom":
            return f"std.hide({_row(element)})"
        case "mstyle" if element.get("displaystyle"):
            size = "display" if element.get("displaystyle") == "true" else "inline"
            return f"{size}({_row(element)})"
    if brackets := fenced(element):
        opening, inside, closing = brackets
        if [child.tag for child in inside] == ["mtable"]:
            sides = ", ".join(string(side) if side else "none" for side in (opening, closing))
            return _table(inside[0], f"#({sides})")
        return f"lr({_escaped(opening)} {_row(inside)} {_escaped(closing)})"
    if len(element) == 3 and element[1].get("linethickness") == "0":
        return f"binom({_maths(element[1][0])}, {_maths(element[1][1])})"
    return _row(element)


def _row(elements: Iterable[Element]) -> str:
    """Typst keeps a space that stands next to text, and drops any other."""
    row, after_text = "", True
    for element in elements:
        is_text = element.tag == "mtext"
        row += ("" if is_text or after_text else " ") + _maths(element)
        after_text = is_text
    return row.strip() or '""'


def _token(element: Element) -> str:
    text = element.text or ""
    if text in ("|", "‖") and element.get("form"):
        side = "opening" if element.get("form") == "prefix" else "closing"
        return f'class("{side}", {_escaped(text)})'
    if element.tag == "mn":
        return " ".join(re.findall(r"\d+(?:\.\d+)?|\S", text)) or '""'
    if element.get("mathvariant") == "normal":
        return f"upright({' '.join(re.findall('[0-9]+|.', text))})"
    if len(text) > 1 and text.isalpha():
        return f"op({string(text)})"
    return _escaped(text) or '""'


def _escaped(text: str) -> str:
    return " ".join(c if c.isalnum() or not c.isascii() else "\\" + c for c in text.strip())


def _scripted(element: Element) -> str:
    base, mark = _maths(element[0]), element[1].text or ""
    if element.tag == "mover" and mark in _ACCENTS:
        is_wide = mark == BAR and element[1].get("stretchy") == "true"
        return f"{'overline' if is_wide else _ACCENTS[mark]}({base})"
    if element.tag in ("mover", "munder") and mark in _STRETCHED:
        return f'class("normal", {_STRETCHED[mark]}({base}))'
    if not element.tag.startswith("msu") and base not in LARGE_OPERATORS:
        base = f"limits({base})"
    places = zip(_SCRIPTS[element.tag], element[1:], strict=True)
    return f"attach({base}, {', '.join(f'{place}: {_maths(it)}' for place, it in places)})"


def _table(table: Element, delimiters: str) -> str:
    if any(cell.get("columnalign") == "right" for cell in table.iter("mtd")):
        rows = [" & ".join(f"display({_row(cell)})" for cell in row) for row in table]
        return f"mat(delim: {delimiters}, {'; '.join(rows)})"
    is_left = any(cell.get("columnalign") == "left" for cell in table.iter("mtd"))
    side = "left" if is_left else "right" if table.get("class") == "numbers" else "center"
    rows = [", ".join(map(_row, row)) for row in table]
    return f"mat(delim: {delimiters}, align: #{side}, {'; '.join(rows)})"
