"""Finding the header among a table's first rows."""

from collections.abc import Sequence
from typing import NamedTuple

from derive.tables import cells

Row = Sequence[str]
# A header is looked for in this many rows.
SEARCHED_ROWS = 100


def filled(row: Row) -> list[str]:
    return [text for cell in row if (text := cell.strip())]


class Match(NamedTuple):
    """How many expected names a row has, how many filled cells, and which row it is."""

    names: int
    width: int
    row: int


def best_match(rows: Sequence[Row], expect: Sequence[str]) -> Match:
    """The row with the most expected names; of those, the first of the widest."""
    wanted = set(map(cells.name_key, expect))
    best = Match(0, 0, 0)
    for index, texts in enumerate(map(filled, rows if wanted else ())):
        match = Match(len(wanted.intersection(map(cells.name_key, texts))), len(texts), index)
        if match.names and match[:2] > best[:2]:
            best = match
        if best.names == len(wanted) > 1:
            break
    return best


def header_index(rows: Sequence[Row], expect: Sequence[str]) -> int:
    """The row with the expected names, or else the one that looks like a header."""
    match, by_shape = best_match(rows, expect), _index_by_shape(rows)
    # Under a full row of names, one expected name among numbers is only a label in the data.
    is_data = (
        match.names == 1
        and by_shape < match.row
        and not _is_names(rows[match.row])
        and _is_names(rows[by_shape])
        and len(filled(rows[by_shape])) >= match.width
    )
    return match.row if match.names and not is_data else by_shape


def _index_by_shape(rows: Sequence[Row]) -> int:
    """The first row as wide as the table, or the names just above it if it holds numbers."""
    widths = [len(filled(row)) for row in rows]
    ranked = sorted(filter(None, widths))
    usual = ranked[len(ranked) // 2]
    first = next(index for index, width in enumerate(widths) if width >= usual)
    for index in range(first, -1, -1):
        if not widths[index] or 2 * widths[index] < usual:
            break
        if _is_names(rows[index]):
            return index
    return first


def _is_names(row: Row) -> bool:
    return not any(map(cells.readings, row))
