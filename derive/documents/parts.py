"""Small pieces that several writers set alike."""

import base64
import re
import unicodedata
from collections.abc import Callable
from typing import Any

import jinja2

from derive.documents.maths.widths import maths_width, text_width
from derive.documents.options import Options
from derive.documents.templates import environment
from derive.documents.tree import Code, Document, Figure, ImageFormat, Inlines, Math, Table
from derive.errors import InputError

_HEAD = ("title", "subtitle", "course", "variant", "student", "points")
_BREAKS = re.compile(r"\s*[\x00-\x1f\x7f-\x9f\u2028\u2029]+\s*")
_INVISIBLE = re.compile(r"[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff\ufffe\uffff]")
_LONG_WORD = re.compile(r"(\S{24})(?=\S{6})")
_COLUMN_GAP = 1.2


def one_line(text: str) -> str:
    """Text with a space for each line break or control code, and accents joined to letters."""
    if not text.isprintable():
        text = _INVISIBLE.sub("", _BREAKS.sub(" ", text)).encode(errors="replace").decode()
    return unicodedata.normalize("NFC", text)


def listing_lines(text: str) -> list[str]:
    return [one_line(line) for line in text.expandtabs(4).splitlines()]


def plain(content: Inlines, maths: Callable[[str], str]) -> str:
    """The words without their emphasis."""
    text = ""
    for inline in content:
        if isinstance(inline, str):
            text += one_line(inline)
        elif isinstance(inline, Math):
            text += maths(inline.latex)
        elif isinstance(inline, Code):
            text += one_line(inline.text)
        else:
            text += plain(inline.content, maths)
    return text


def inlines_width(content: Inlines) -> float:
    """In ems, on one line."""
    width = 0.0
    for inline in content:
        if isinstance(inline, str):
            width += text_width(inline)
        elif isinstance(inline, Math):
            width += maths_width(inline.latex)
        elif isinstance(inline, Code):
            width += 0.55 * len(inline.text)
        else:
            width += 1.1 * inlines_width(inline.content)
    return width


def word_parts(text: str) -> list[str]:
    """The text cut wherever a word is too long for a line, as an address can be."""
    return _LONG_WORD.sub("\\1\0", text).split("\0")


def fit_columns(table: Table, room: float) -> tuple[list[float | None], float]:
    """The ems at which to wrap each column (None to leave it), and the table's width then.

    Columns share the room equally, but none is narrower than its longest word or formula.
    """
    columns = list(zip(*filter(None, [table.header, *table.rows]), strict=True))
    wanted = [max(map(inlines_width, column)) for column in columns]
    gaps = _COLUMN_GAP * len(table.align)
    wrapped: list[float | None] = [None] * len(table.align)
    if sum(wanted) + gaps <= room:
        return wrapped, sum(wanted) + gaps
    least = [
        min(max(map(_longest_word, it)), most) for it, most in zip(columns, wanted, strict=True)
    ]
    slack = max(0.0, room - gaps - sum(least))
    by_need = sorted(range(len(columns)), key=lambda index: wanted[index] - least[index])
    for served, index in enumerate(by_need):
        need = wanted[index] - least[index]
        share = min(need, slack / (len(columns) - served))
        slack -= share
        wrapped[index] = least[index] + share if share < need else None
    return wrapped, max(room, sum(least) + gaps)


def _longest_word(content: Inlines) -> float:
    widths = [0.0]
    for inline in content:
        if isinstance(inline, str):
            widths.extend(1.1 * text_width(word) for word in " ".join(word_parts(inline)).split())
        elif isinstance(inline, Math | Code):
            widths.append(inlines_width([inline]))
        else:
            widths.append(1.1 * _longest_word(inline.content))
    return max(widths)


def choice_letter(index: int) -> str:
    """A, B, ... Z, AA, AB."""
    earlier, last = divmod(index, 26)
    return (choice_letter(earlier - 1) if earlier else "") + chr(ord("A") + last)


def data_address(figure: Figure, kind: ImageFormat = "svg") -> str:
    """The figure as a `data:` address, for a file that holds its own images."""
    media = "svg+xml" if kind == "svg" else kind
    return f"data:image/{media};base64,{base64.b64encode(figure.draw(kind)).decode()}"


def page(document: Document, body: str, escape: Callable[[str], str]) -> dict[str, Any]:
    """What a frame knows of one document, with its text already safe in the frame's format."""
    head = {name: escape(getattr(document, name)) for name in _HEAD}
    return {**head, "name_line": document.name_line, "body": body}


def frame(name: str, options: Options, **context: Any) -> str:
    """Fill the page frame `templates/frames/NAME`, or the user's own."""
    name = f"frames/{name}"
    try:
        template = environment(options.folders).get_template(name)
        return template.render(context, paper=options.paper, fragment=options.fragment)
    except jinja2.TemplateSyntaxError as error:
        raise InputError(str(error.message), f"{error.filename}:{error.lineno}") from None
    except (jinja2.TemplateError, UnicodeDecodeError) as error:
        raise InputError(str(error), name) from None
