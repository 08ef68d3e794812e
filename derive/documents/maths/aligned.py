"""Broken lines as rows of LaTeX's alignment environments, which Markdown and Word read too."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from derive.documents.maths.breaking import Breaker, Group, Line
from derive.documents.parts import inlines_width, plain
from derive.documents.prose import inlines

_WORD = re.compile(r"(?:\$[^$]*\$|\S)+")
_GAP = 3.0
_INDENTS = ("", r"\quad ", r"\qquad ", r"\qquad\quad ")


@lru_cache(maxsize=2048)
def reason_width(reason: str) -> float:
    return inlines_width(inlines(reason))


def is_beside(line: Line) -> bool:
    """Whether the line's reason fits beside it."""
    return reason_width(line.reason) + _GAP <= line.spare


def indented(line: Line) -> str:
    # After the empty group, a leading + or - is spaced as an operation, not as a sign.
    joint = "{}" if line.indent > 1 and line.pieces[0][0] in "+-" else ""
    return f"{_INDENTS[line.indent]}{joint}{line.right}"


@dataclass(slots=True)
class Aligner:
    """`escape` makes words safe inside `\\text`."""

    breaker: Breaker
    escape: Callable[[str], str]
    _texts: dict[str, str] = field(default_factory=dict)

    def rows(self, group: Group) -> list[str]:
        """Reasons stand in a column where all fit in one, else beside or under their steps."""
        reasons = [reason_width(line.reason) for line in group.lines if line.reason]
        in_column = reasons and group.width + _GAP + max(reasons) <= self.breaker.room
        rows = []
        for line in group.lines:
            row = f"{line.left} &{indented(line)}" if line.left else f"&{indented(line)}"
            if not line.reason:
                rows.append(row)
            elif in_column or is_beside(line):
                gap = "&&" if in_column else r"\qquad"
                rows.append(f"{row} {gap} {self._text(f'({line.reason})')}")
            else:
                room = self.breaker.room - group.column - _GAP
                under = _wrapped(f"({line.reason})", room)
                rows += [row, *(rf"&\qquad {self._text(part)}" for part in under)]
        return rows

    def _text(self, reason: str) -> str:
        if reason not in self._texts:
            parts = plain(inlines(reason), lambda latex: f"\0{latex}\0").split("\0")
            parts[::2] = [rf"\text{{{self.escape(words)}}}" for words in parts[::2]]
            self._texts[reason] = " ".join(parts)
        return self._texts[reason]


def _wrapped(reason: str, room: float) -> Iterator[str]:
    line = ""
    for word in _WORD.findall(reason):
        if line and reason_width(f"{line} {word}") > room:
            yield line
            line = ""
        line = f"{line} {word}".lstrip()
    yield line
