"""From a file's rows to a table: title, header, data and footer."""

from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, compress, islice, zip_longest

from derive.errors import InputError
from derive.tables import limits
from derive.tables.cells import quoted, tidy
from derive.tables.column import BATCH, Column
from derive.tables.footer import Footer
from derive.tables.header import SEARCHED_ROWS, Row, filled, header_index
from derive.tables.numeric import Notation
from derive.tables.table import Table
from derive.tables.writing import unguarded


@dataclass(slots=True)
class Grid:
    """Every row from the first, empty ones too. With `row_names`, R may have written them."""

    source: str
    rows: Iterator[Row]
    notation: Notation
    row_names: bool = False


def arrange(grid: Grid, expect: Sequence[str]) -> Table:
    head = list(islice(grid.rows, SEARCHED_ROWS))
    limits.check_shape(len(head), max(map(len, head), default=0), grid.source)
    if not any(map(filled, head)):
        raise InputError(f"has no table in its first {SEARCHED_ROWS} rows", grid.source)
    index = header_index(head, expect)
    header = [unguarded(tidy(name)) for name in head[index]]
    if grid.row_names and _has_row_names(len(header), head[index + 1 :]):
        header.insert(0, "")
    body = _Body(grid.source, [Column() for _ in header], next_row=index + 2)
    rows = chain(head[index + 1 :], grid.rows)
    while batch := list(islice(rows, max(1, min(BATCH, 100 * BATCH // len(header))))):
        body.add(batch)
    left_out = body.remove_footer()
    kept = [bool(name) or not c.is_blank() for name, c in zip(header, body.columns, strict=True)]
    return Table(
        grid.source,
        list(compress(header, kept)),
        list(compress(body.columns, kept)),
        body.row_numbers,
        grid.notation,
        title=[" ".join(texts) for texts in map(filled, head[:index]) if texts],
        left_out=left_out,
    )


def _has_row_names(width: int, rows: Sequence[Row]) -> bool:
    """Whether each row starts with a name of its own, for which the header has no cell."""
    rows = [row for row in rows if len(filled(row)) > 1]
    return (
        all(len(row) == width + 1 for row in rows)
        and any(row[-1].strip() for row in rows)
        and len({row[0] for row in rows}) == len(rows)
    )


@dataclass(slots=True)
class _Body:
    """The rows under the header, gathered into columns."""

    source: str
    columns: list[Column]
    next_row: int
    row_numbers: "array[int]" = field(default_factory=lambda: array("L"))
    first_long_row: int | None = None

    def add(self, rows: list[Row]) -> None:
        numbers: Sequence[int] = range(self.next_row, self.next_row + len(rows))
        self.next_row += len(rows)
        contents = list(map(str.strip, map("".join, rows)))
        if not all(contents):
            rows, numbers = list(compress(rows, contents)), list(compress(numbers, contents))
        self.row_numbers.extend(numbers)
        width = len(self.columns)
        limits.check_shape(len(self.row_numbers), width, self.source)
        if max(map(len, rows), default=0) > width:
            rows = [self._cut(row, number) for row, number in zip(rows, numbers, strict=True)]
        blank = ("",) * len(rows)
        by_column = zip_longest(*rows, fillvalue="")
        for column in self.columns:
            column.extend(next(by_column, blank))

    def _cut(self, row: Row, number: int) -> Row:
        """The row at the header's width. A long one is an error unless it proves to be a note."""
        last = len(self.columns) - 1
        if not filled(row[last + 1 :]):
            return row[: last + 1]
        self.first_long_row = self.first_long_row or number
        return [*row[:last], " ".join(row[last:])]

    def remove_footer(self) -> list[str]:
        footer = Footer(self.columns, self.row_numbers, self.source).rows()
        del self.row_numbers[len(self.row_numbers) - len(footer) :]
        for column in self.columns:
            column.drop_last(len(footer))
        if self.first_long_row and self.first_long_row <= self.row_numbers[-1]:
            raise InputError(
                f"has more cells than the header's {len(self.columns)}; put quotes round any cell "
                'that holds the separator, as in "2,5", or name the extra column',
                f"{self.source}, row {self.first_long_row}",
            )
        return [
            f"Row {number} ({quoted(text)}) is a note or a total, and was left out."
            for number, text in footer
        ]
