"""Telling the notes and totals under a table from its data."""

import re
from collections.abc import Sequence
from decimal import Decimal
from itertools import islice

from derive.errors import InputError
from derive.tables import cells
from derive.tables.column import Column
from derive.tables.header import Row, filled

_SEARCHED_ROWS = 30
_SAMPLED_ROWS = 200
_FEWEST_SUMMED = 4
_NOTE = re.compile(
    r"(#+|\*+|†|//)\s|\*+[^\W\d_]+ |(notes?|sources?|n\.?b\.?|quelle|fuente|fonte) ?:", re.I
)
_TOTAL = re.compile(
    r"((grand|overall|column) )?"
    r"(totals?|totale|totaal|sums?|summe|somme|suma|gesamt|means?|averages?|avg|mittelwert|moyenne)"
    r"( \(.*\))? ?[:.=]?",
    re.I,
)
# These are people's names too, so they count only after a total or an empty row.
_STATISTIC = re.compile(
    r"(n|count|median|min(imum)?|max(imum)?|s\.?[de]|var(iance)?|st(an)?d(ard)?\.? ?(dev|err)\w*)"
    r" ?[:.=]?",
    re.I,
)


class Footer:
    """The last rows of some columns, judged against the rows above them."""

    def __init__(self, columns: Sequence[Column], row_numbers: Sequence[int], source: str) -> None:
        self._columns, self._row_numbers, self._source = columns, row_numbers, source
        count = min(_SEARCHED_ROWS, len(row_numbers) - 1)
        last_first = zip(
            *(islice(reversed(column), max(0, count)) for column in columns), strict=True
        )
        indices = range(len(row_numbers) - 1, 0, -1)
        self._rows: dict[int, Row] = dict(zip(indices, last_first, strict=False))

    def rows(self) -> list[tuple[int, str]]:
        """The number and the text of each row that is not data."""
        start = len(self._row_numbers)
        for index, row in self._rows.items():
            if self._is_total(index) or self._is_note(index):
                start = index
            elif not self._may_follow(row):
                break
        return [
            (self._row_numbers[index], " ".join(filled(self._rows[index])))
            for index in range(start, len(self._row_numbers))
        ]

    def _follows_gap(self, index: int) -> bool:
        return self._row_numbers[index] > self._row_numbers[index - 1] + 1

    def _above(self, index: int, position: int) -> list[str]:
        return self._columns[position].first(min(index, _SAMPLED_ROWS))

    def _may_follow(self, row: Row) -> bool:
        """Whether the row belongs to the footer if one starts above it."""
        first, *others = filled(row)
        return bool(_STATISTIC.fullmatch(first)) or (not others and " " in first)

    def _is_note(self, index: int) -> bool:
        position, text = _words(self._rows[index])[0] if _words(self._rows[index]) else (0, "")
        texts = filled(self._rows[index])
        if text != texts[0]:
            return False
        above = filled(self._above(index, position))
        if _NOTE.match(text):
            return not above or not _NOTE.match(above[0])
        if len(texts) > 1 and not (self._follows_gap(index) and len(texts) < len(self._columns)):
            return False
        longest = max((len(cell.split()) for cell in above), default=0)
        # A longer name in a roster is no sentence.
        margin = 0 if longest <= 1 and len(self._columns) > 1 else 3
        if not self._follows_gap(index) and not all(map(cells.readings, above)):
            margin += 2
        return len(text.split()) > max(1, longest) + margin

    def _is_total(self, index: int) -> bool:
        row = self._rows[index]
        words = _words(row)
        if len(words) != 1 or len(filled(row)) < 2:
            return False
        position, word = words[0]
        is_set_off = self._follows_gap(index) and _STATISTIC.fullmatch(word)
        if not (_TOTAL.fullmatch(word) or is_set_off):
            return False
        above = {cell.strip().casefold() for cell in set(islice(self._columns[position], index))}
        if word.casefold() in above:  # a group, as in Low, Average, High
            return False
        if any(cell.endswith((" total", "subtotal")) for cell in above):
            raise InputError("has subtotals among its rows; remove them", self._source)
        return word == filled(row)[0] or any(self._sums(index))

    def _sums(self, index: int) -> list[bool]:
        """For each number in the row, whether it is the sum or the mean of those above it."""
        return [
            _summarises(value, islice(column, index))
            for column, cell in zip(self._columns, self._rows[index], strict=True)
            if (value := _value(cell)) is not None
        ]


def _words(row: Row) -> list[tuple[int, str]]:
    """The position and the text of each cell that is neither a number nor missing."""
    return [
        (position, cell.strip())
        for position, cell in enumerate(row)
        if not cells.readings(cell) and not cells.is_missing_number(cell)
    ]


def _value(cell: str) -> Decimal | None:
    return next(iter(cells.readings(cell).values()), None)


def _summarises(value: Decimal, above: "islice[str]") -> bool:
    values = [number for cell in above if (number := _value(cell)) is not None]
    total = sum(values, Decimal(0))
    return bool(values) and value in (total, total / len(values))
