"""Finding the header among a table's first rows."""

from collections.abc import Sequence

from derive.tables import cells

Row = Sequence[str]
# A header is looked for in this many rows.
SEARCHED_ROWS = 100


def filled(row: Row) -> list[str]:
    return [text for cell in row if (text := cell.strip())]


def best_match(rows: Sequence[Row], expect: Sequence[str]) -> tuple[int, int]:
    """The most expected names that any row has, and the first such row's index."""
    wanted = set(map(cells.name_key, expect))
    best, best_index = 0, 0
    for index, row in enumerate(rows):
        if best == len(wanted):
            break
        count = len(wanted.intersection(map(cells.name_key, filled(row))))
        if count > best:
            best, best_index = count, index
    return best, best_index


def header_index(rows: Sequence[Row], expect: Sequence[str]) -> int:
    """The row with the expected names, or else the first that is wider than a title."""
    by_shape = _first_wide_row(rows)
    count, index = best_match(rows, expect)
    # One name in a row of numbers, or alone above a wider table, is a coincidence.
    is_doubtful = count == 1 and index != by_shape and not _is_names(rows[index], rows[by_shape])
    return index if count and not is_doubtful else by_shape


def _is_names(row: Row, rival: Row) -> bool:
    names = filled(row)
    return not any(map(cells.readings, names)) and len(names) >= min(2, len(filled(rival)))


def _first_wide_row(rows: Sequence[Row]) -> int:
    widths = [len(filled(row)) for row in rows]
    usual = sorted(filter(None, widths))[sum(map(bool, widths)) // 2]
    # R leaves its column of row names without a name.
    least = usual - 1 if usual > 2 else usual
    index = next(index for index, width in enumerate(widths) if width >= least)
    below = next((i for i in range(index + 1, len(rows)) if widths[i]), index)
    is_title = widths[index] < widths[below] and (
        below > index + 1 or _is_names(rows[below], rows[index])
    )
    return below if is_title else index
