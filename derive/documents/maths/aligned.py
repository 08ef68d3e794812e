"""Broken lines as rows of LaTeX's alignment environments, which Markdown and Word read too."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from derive.documents.fitting import inlines_width
from derive.documents.maths.breaking import Breaker, Group, Line
from derive.documents.parts import plain
from derive.documents.prose import inlines

_WORD = re.compile(r"(?:\$[^$]*\$|\S)+")
_GAP = 3.0
_INDENTS = ("", r"\quad ", r"\qquad ", r"\qquad\quad ")


@lru_cache(maxsize=2048)
def reason_width(reason: str) -> float:
    return inlines_width(inlines(reason))


def is_beside(line: Line, size: float = 1.0) -> bool:
    """Whether the line's reason fits beside it, in type of this relative size."""
    return size * (reason_width(line.reason) + _GAP) <= line.spare


def _indented(line: Line) -> str:
    # After the empty group, a leading + or - is spaced as an operation, not as a sign.
    joint = "{}" if line.indent > 1 and line.pieces[0][0] in "+-" else ""
    return f"{_INDENTS[line.indent]}{joint}{line.right}"


@dataclass(slots=True)
class Aligner:
    """`escape` makes words safe inside `\\text`."""

    breaker: Breaker
    escape: Callable[[str], str]
    _texts: dict[str, str] = field(default_factory=dict)

    def rows(self, group: Group, reason_column: bool = True) -> list[tuple[str, str]]:
        """What stands before and after each row's `&`.

        Reasons stand in a column where all fit in one, else beside or under their steps.
        """
        reasons = [reason_width(line.reason) for line in group.lines if line.reason]
        fit_in_column = reasons and group.width + _GAP + max(reasons) <= self.breaker.room
        gap = "&&" if reason_column and fit_in_column else r"\qquad"
        rows = []
        for line in group.lines:
            right = _indented(line)
            if line.reason and is_beside(line):
                right += f" {gap} {self._text(f'({line.reason})')}"
            rows.append((line.left, right))
            if line.reason and not is_beside(line):
                under = _wrapped(f"({line.reason})", self.breaker.room - group.column - _GAP)
                rows += [("", rf"\qquad {self._text(part)}") for part in under]
        return rows

    def body(self, group: Group, row_end: str = " \\\\\n") -> str:
        """The inside of an `aligned` or `align*` environment."""
        return row_end.join([f"{left} &{right}".lstrip() for left, right in self.rows(group)])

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
