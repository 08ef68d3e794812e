"""Markdown that GitHub, pandoc and Jupyter all read the same way."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import assert_never
from urllib.parse import quote

from derive.documents import tree
from derive.documents.maths.aligned import Aligner
from derive.documents.maths.breaking import Breaker, Group
from derive.documents.options import Assets, Options, Output
from derive.documents.parts import choice_letter, frame, listing_lines, one_line, page

# Besides markup: pandoc's smart quotes, dashes and dots, and GitHub's emoji and bare links.
_MARKUP = re.compile(
    r"""[\\`*_\[\]<>|$&#~^@{}"]|(?<!\w)'|(?<=-)-|(?<=\.)\.|:(?=//|[\w+-]+:)|(?<=www)\."""
)
_STARTS_A_BLOCK = re.compile(
    r"[-+=:%]|\((?=\w{1,4}\) )|(?:\d+|[A-Za-z]|[ivxlcIVXLC]+)(?=[.)]( |$))"
)
_OPENS_EMPHASIS = re.compile(r"(?<![A-Za-z0-9])_(?=\S)")
_ROW_END = re.compile(r"\\\\(?!\[) *\n?")
_LEADING_SIGN = re.compile(r"^ *(?:(-[\d.]+)|(?=[-+=>#]))", re.MULTILINE)
_RULES = {"l": ":--", "c": ":-:", "r": "--:"}
_BLANK = r"\_" * 24
_SEAM = "<!-- -->"
_BREAKER = Breaker(room=34)
_ALIGNER = Aligner(_BREAKER, lambda words: re.sub("[&%$#_{}]", r"\\\g<0>", words))


def write(documents: Sequence[tree.Document], options: Options) -> Output:
    assets = Assets(options.asset_prefix, "png")
    markdown = Markdown(lambda figure: quote(assets.add(figure)))
    pages = [markdown.page(document, options) for document in documents]
    return Output("\n---\n\n".join(pages).encode(), assets.files)


@dataclass(slots=True)
class Markdown:
    """`address` says where a figure is, and `room` writes so many blank lines to work in."""

    address: Callable[[tree.Figure], str]
    room: Callable[[int], str] = lambda lines: "<br>" * lines
    frame: str = "page.md"

    def page(self, document: tree.Document, options: Options) -> str:
        body = self.blocks(document.blocks)
        return frame(self.frame, options, page=page(document, body, lambda text: _line([text])))

    def blocks(self, blocks: tree.Blocks) -> str:
        return "\n\n".join(filter(None, map(self.block, blocks)))

    def block(self, block: tree.Block) -> str:
        match block:
            case tree.Paragraph():
                return _line(block.content)
            case tree.Equations():
                return _groups(_BREAKER.groups(block.rows))
            case tree.Heading():
                aside = f" ({escape(block.aside)})" if block.aside else ""
                return f"{'#' * (block.level + 1)} {_inlines(block.content)}{aside}"
            case tree.Question():
                return _question(block, self.room)
            case tree.Display():
                groups = _BREAKER.display(block.latex)
                return _groups(groups) if groups else _display(block.latex)
            case tree.Table():
                return _table(block)
            case tree.Together():
                return self.blocks(block.blocks)
            case tree.Items():
                return self._items(block)
            case tree.Note():
                lines = self.blocks(block.blocks).split("\n")
                return "\n".join(f"> {line}".rstrip() for line in lines)
            case tree.Listing():
                fence = "``" + _ticks(block.text)
                return "\n".join([fence, *listing_lines(block.text), fence])
            case tree.Figure():
                # The comment stops pandoc from printing the alt text as a caption.
                image = f"![{escape(block.alt)}]({self.address(block)}){_SEAM}"
                return f"{image}\n\n{_line(block.caption)}".rstrip()
        assert_never(block)

    def _items(self, items: tree.Items) -> str:
        texts = []
        for number, blocks in enumerate(items.items, 1):
            marker = f"{number}. " if items.numbered else "- "
            texts.append(marker + re.sub(r"\n(?=.)", "\n" + " " * len(marker), self.blocks(blocks)))
        return ("\n\n" if any("\n" in text for text in texts) else "\n").join(texts)


@lru_cache(maxsize=4096)
def escape(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", one_line(text))


def _line(content: tree.Inlines) -> str:
    """Inlines at the start of a line, where `1.` or `-` would begin a list."""
    text = _inlines(content).strip()
    if start := _STARTS_A_BLOCK.match(text):
        place = start.end() if text[0].isalnum() else 0
        # GitHub and pandoc both read a character reference, but not every backslash escape.
        return f"&#61;{text[1:]}" if text[0] == "=" else f"{text[:place]}\\{text[place:]}"
    return text


def _inlines(content: tree.Inlines) -> str:
    text, after_maths = "", False
    for inline in content:
        if isinstance(inline, str):
            piece = escape(inline)
        elif isinstance(inline, tree.Math):
            # Dollars open maths only after a space, and close it only before a non-letter.
            piece = f"${_maths(inline.latex.strip())}$"
            piece = piece if text[-1:] in " (" else _SEAM + piece
        elif isinstance(inline, tree.Code):
            piece = _code(one_line(inline.text))
        else:
            piece = _emphasised(_inlines(inline.content), 1 + isinstance(inline, tree.Strong))
        if piece:
            text += _SEAM + piece if after_maths and piece[0].isalnum() else piece
            after_maths = isinstance(inline, tree.Math)
    if r"\$" in text and text.count("$") > 1:  # GitHub pairs even escaped dollars
        return re.sub(r"(?<!<span>)\\\$", r"<span>\\$</span>", text)
    return text


def _emphasised(text: str, stars: int) -> str:
    words = text.strip()
    return text.replace(words, f"{'*' * stars}{words}{'*' * stars}", 1) if words else text


def _ticks(text: str) -> str:
    return "`" + max(re.findall("`+", text), default="")


def _code(text: str) -> str:
    padding = " " if "`" in text else ""
    return f"{_ticks(text)}{padding}{text}{padding}{_ticks(text)}" if text else ""


def _maths(latex: str) -> str:
    """GitHub looks for emphasis and tags before it looks for maths. Spaces keep it from any."""
    if "_" in latex:
        latex = _OPENS_EMPHASIS.sub("_ ", latex)
    if "*" in latex:
        latex = latex.replace("{*}", "*").replace("*", "{ * }")
    return re.sub(r"<(?=\S)", "< ", latex) if "<" in latex else latex


def _display(latex: str) -> str:
    # GitHub keeps a double backslash only at the end of a line.
    lines = _ROW_END.sub("\\\\\\\\\n", _maths(latex.strip()))
    return "$$\n" + _LEADING_SIGN.sub(r"{\1}", lines) + "\n$$"


def _groups(groups: Sequence[Group]) -> str:
    displays = []
    for group in groups:
        rows = _ALIGNER.rows(group)
        if len(rows) == 1 and not group.lines[0].reason:
            displays.append(_display(f"{group.lines[0].left} {group.lines[0].right}"))
        else:
            body = " \\\\\n".join(rows)
            displays.append(_display(f"\\begin{{aligned}}\n{body}\n\\end{{aligned}}"))
    return "\n\n".join(displays)


def _table(table: tree.Table) -> str:
    header = [_cell(cell) for cell in table.header] or [""] * len(table.align)
    rows = [header, [_RULES[side] for side in table.align]]
    rows += [[_cell(cell) for cell in row] for row in table.rows]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _cell(content: tree.Inlines) -> str:
    text = _inlines(content)
    return _inlines([_without_bars(inline) for inline in content]) if "|" in text else text


def _without_bars(inline: tree.Inline) -> tree.Inline:
    """A bar would end the cell, and only in plain text do all readers agree on its escape."""
    if isinstance(inline, str):
        return inline
    if isinstance(inline, tree.Math):
        return tree.Math(inline.latex.replace(r"\|", r"\Vert ").replace("|", r"\vert "))
    if isinstance(inline, tree.Code):
        return inline.text if "|" in inline.text else inline
    return type(inline)([_without_bars(inner) for inner in inline.content])


def _question(question: tree.Question, room: Callable[[int], str]) -> str:
    label = f"**({escape(question.label)})** " if question.label else ""
    points = f" *({escape(question.points)})*" if question.points else ""
    parts = [f"{label}{_line(question.prompt)}{points}"]
    if question.choices:
        lettered = enumerate(question.choices)
        parts.append("\n".join(f"- **{choice_letter(n)}.** {_inlines(c)}" for n, c in lettered))
    if question.room:
        parts.append(room(question.room))
    if question.answer_line:
        parts.append(f"{_line([question.answer_line])} {_BLANK}")
    return "\n\n".join(parts)
