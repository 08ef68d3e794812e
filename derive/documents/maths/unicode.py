"""Formulas in plain Unicode, such as β̂₁ = (4 + 5)/(2 + 2), for terminals and screen readers."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import zip_longest
from xml.etree.ElementTree import Element

from derive.documents.maths.structure import (
    BAR,
    HAT,
    LARGE_OPERATORS,
    TILDE,
    fenced,
    parse,
    unwrapped,
)

_LOWERED = dict(zip("0123456789ijkn+−", "₀₁₂₃₄₅₆₇₈₉ᵢⱼₖₙ₊₋", strict=True))
_RAISED = dict(zip("0123456789+−n⊤T∗′", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿᵀᵀ*′", strict=True))
_COMBINING = {HAT: "\u0302", BAR: "\u0304", TILDE: "\u0303", "→": "\u20d7", "˙": "\u0307"}
_SPELT = {"∑": "Σ", "∏": "Π", "⋅": "·", "∼": "~", "∣": "|"}
_RELATIONS = set("=≈≠<>≤≥∼≡∈→⇒⟹⟺⇔∣")
_OPERATIONS = set("+−±∓×⋅÷")
_ONE_PIECE = re.compile(r"[^ /·×−+]*")
_BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
# A matrix travels through the conversion on one line, between these marks.
_START, _CELL, _ROW, _END = "\ue001\ue002\ue003\ue004"
_MATRIX = re.compile(f"([\\[(|{{]?){_START}([^{_START}{_END}]*){_END}([\\])|]?)")
_TALL = {"[": "⎡⎢⎣", "]": "⎤⎥⎦", "(": "⎛⎜⎝", ")": "⎞⎟⎠", "{": "⎧⎪⎩", "|": "│││", "": "   "}
_ON_ONE_LINE = str.maketrans({_START: "", _CELL: ", ", _ROW: "; ", _END: ""})


def one_line(latex: str) -> str:
    """A matrix is written [a, b; c, d]."""
    return _converted(latex).translate(_ON_ONE_LINE)


def lines(latex: str) -> list[str]:
    """Lines of one width. There are several where the formula has a matrix."""
    text, start, boxes = _converted(latex), 0, []
    for found in _MATRIX.finditer(text):
        boxes += [[text[start : found.start()]], _matrix(*found.groups())]
        start = found.end()
    return side_by_side([*boxes, [text[start:].translate(_ON_ONE_LINE)]])


def side_by_side(boxes: Sequence[Sequence[str]]) -> list[str]:
    """Boxes of lines joined with their middle lines level."""
    height = max(map(len, boxes))
    joined = [""] * height
    for box in boxes:
        above, width = (height - 1) // 2 - (len(box) - 1) // 2, max(map(columns, box))
        for number in range(height):
            text = box[number - above] if 0 <= number - above < len(box) else ""
            joined[number] += padded(text, width)
    return joined


def columns(text: str) -> int:
    """How many of a terminal's cells the text takes."""
    if text.isascii():
        return len(text)
    visible = [letter for letter in text if not unicodedata.combining(letter)]
    return len(visible) + sum(unicodedata.east_asian_width(letter) in "WF" for letter in visible)


def padded(text: str, width: int, side: str = "l") -> str:
    spare = max(width - columns(text), 0)
    before = {"l": 0, "c": spare // 2, "r": spare}[side]
    return " " * before + text + " " * (spare - before)


def _matrix(opening: str, body: str, closing: str) -> list[str]:
    cells = [row.split(_CELL) for row in body.split(_ROW)]
    widths = [max(map(columns, column)) for column in zip_longest(*cells, fillvalue="")]
    sides = "r" * len(widths) if closing else "rl" * len(widths)
    rows = [
        "  ".join(map(padded, row + [""] * (len(widths) - len(row)), widths, sides))
        for row in cells
    ]
    if len(rows) == 1:
        return [f"{opening}{rows[0]}{closing}"]
    parts = [0, *[1] * (len(rows) - 2), 2]
    return [
        f"{_TALL[opening][n]}{row}{_TALL[closing][n]}" for n, row in zip(parts, rows, strict=True)
    ]


@lru_cache(maxsize=4096)
def _converted(latex: str) -> str:
    return unicodedata.normalize("NFC", _text(parse(latex)).strip())


def _text(element: Element) -> str:
    parts = [] if element.tag in ("mrow", "mstyle", "mtd") else [_text(child) for child in element]
    match element.tag:
        case "mi" | "mn" | "mo" | "mtext":
            return _SPELT.get(element.text or "", element.text or "").replace("\xa0", " ")
        case "mspace":
            return "   " if element.get("width") in ("1em", "2em") else " "
        case "mfrac" if element.get("linethickness") == "0":
            return f"{parts[0]} choose {parts[1]}"
        case "mfrac":
            return f"{_operand(parts[0], signed=True)}/{_divisor(element[1], parts[1])}"
        case "msqrt":
            is_compound = unwrapped(element[0]).tag in ("msup", "msubsup", "msqrt")
            return f"√({parts[0]})" if is_compound else "√" + _divisor(element[0], parts[0])
        case "mroot":
            return f"{_operand(parts[0])}^(1/{parts[1]})"
        case "mover" if parts[1] in _COMBINING:
            return _accented(parts[0], parts[1])
        case "mover" | "munder" if parts[1] in ("⏞", "⏟"):
            return f"[{parts[0]}]"
        case "munder" if element[1].get("accent"):
            return parts[0] if parts[0].strip() else "____"
        case "msub" | "munder":
            return parts[0] + _script(parts[1], "_", _LOWERED)
        case "msup" | "mover":
            return parts[0] + _script(parts[1], "^", _RAISED)
        case "msubsup" | "munderover" if parts[0] in ("Σ", "Π", "∫"):
            return f"{parts[0]}[{parts[1].replace(' ', '')}..{parts[2]}]"
        case "msubsup" | "munderover":
            return parts[0] + _script(parts[1], "_", _LOWERED) + _script(parts[2], "^", _RAISED)
        case "mtable":
            return _START + _ROW.join(parts) + _END
        case "mtr":
            return _CELL.join(part.strip() for part in parts)
        case "menclose":
            return f"[{''.join(parts)}]"
        case "mphantom":
            return ""
    if brackets := fenced(element):
        return brackets[0] + _row(brackets[1]).strip() + brackets[2]
    return _row(list(element))


def _row(elements: Sequence[Element]) -> str:
    text = last = ""
    for place, element in enumerate(elements):
        piece = _text(element)
        sign = _sign(element)
        if sign in _RELATIONS or (sign in _OPERATIONS and element.get("form") != "prefix"):
            text += f"{piece} " if text.endswith(" ") else f" {piece} "
        elif sign in (",", ";", ":"):
            text += piece + " "
        else:
            is_multiplied = place + 1 < len(elements) and _is_factor(elements[place + 1])
            inner = unwrapped(element)
            if inner.tag == "mfrac" and not inner.get("linethickness"):
                follows_factor = text and text[-1] not in " ([|−+"
                is_doubly_signed = text.endswith("−") and piece.startswith("−")
                piece = (
                    f"({piece})" if is_multiplied or follows_factor or is_doubly_signed else piece
                )
            text += (" " if not text.endswith(" ") and _would_merge(last, piece) else "") + piece
            if inner.tag == "msqrt" and is_multiplied and piece[-1] != ")":
                text += " · "
        last = piece
    return text


def _accented(text: str, accent: str) -> str:
    """A bar runs over every letter. Any other accent stands on the first, as in V̂ar."""
    count = 0 if accent == BAR else 1
    return re.sub(r"[^\W_][\u0300-\u036f]*", rf"\g<0>{_COMBINING[accent]}", text, count=count)


def _sign(element: Element) -> str:
    return (element.text or "") if element.tag == "mo" else ""


def _is_factor(element: Element) -> bool:
    """Whether it multiplies or divides what stands before it."""
    return _sign(element) in "([/" + LARGE_OPERATORS and element.tag not in ("mspace", "mtext")


def _would_merge(last: str, piece: str) -> bool:
    """Whether a space must part two factors, as in `b x̄_A` or `Σᵢ x`."""
    if not last or not piece or last[-1] in "([|−√/" or piece[0] in " )]|!,./":
        return False
    if last[0] in "ΣΠ∫" or piece[0] in "ΣΠ∫":
        return True
    if piece[0] in "([":
        return _END in last or "^" in last
    is_word = len(piece) > 1 and piece[:2].isalpha() and piece[:2].isascii()
    if is_word or piece == "I" or ("_" in piece and not last[-1].isdecimal()):
        return True
    return not (len(last) == 1 or (last[-1] in ")0123456789" and "_" not in last))


def _operand(text: str, signed: bool = False) -> str:
    outline = text.removeprefix("−") if signed else text
    while (shorter := _BRACKETED.sub("", outline)) != outline:
        outline = shorter
    return text if _ONE_PIECE.fullmatch(outline) else f"({text})"


def _divisor(element: Element, text: str) -> str:
    """After a slash or a root even a product needs brackets: 1/2x could be read two ways."""
    element = unwrapped(element)
    if element.tag == "mrow" and not fenced(element):
        is_call = len(element) > 2 and re.fullmatch(r"[^\d( ][^( ]+\(.*\)", text)
        is_differential = len(element) == 2 and text.startswith("∂")
        if not is_call and not is_differential and not _BRACKETED.fullmatch(text):
            return f"({text})"
    return _operand(text)


def _script(text: str, mark: str, small: dict[str, str]) -> str:
    text = text.replace(" ", "")
    if all(letter in small for letter in text):
        return "".join(small[letter] for letter in text)
    is_plain = re.fullmatch(r"[\w,]+" if mark == "_" else r"\w", text)
    return f"{mark}{text}" if is_plain else f"{mark}({text})"
