"""The rows of a workbook's worksheet."""

import io
from collections.abc import Sequence

from python_calamine import CalamineError, CalamineWorkbook

from derive.errors import InputError, unknown
from derive.tables.cells import name_key
from derive.tables.header import SEARCHED_ROWS, best_match
from derive.tables.layout import Grid
from derive.tables.numeric import Notation


def workbook_grid(
    data: bytes, source: str, expect: Sequence[str], worksheet: str | None, decimal: str | None
) -> Grid:
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = {
            name: [list(map(_text, row)) for row in rows]
            for name in book.sheet_names
            if (rows := book.get_sheet_by_name(name).to_python(skip_empty_area=False))
        }
    except CalamineError as error:
        raise InputError(f"cannot be opened as a workbook ({error})", source) from None
    if worksheet is not None:
        names = [name for name in sheets if name_key(name) == name_key(worksheet)]
        if not names:
            raise unknown("worksheet", worksheet, sheets, source)
    else:
        counts = {n: best_match(rows[:SEARCHED_ROWS], expect)[0] for n, rows in sheets.items()}
        names = [name for name in sheets if counts[name] == max(counts.values())]
    if len(names) != 1:
        raise InputError(f"choose a worksheet with --worksheet: {', '.join(names)}", source)
    return Grid(source, iter(sheets[names[0]]), Notation(decimal, native=True))


def _text(value: object) -> str:
    return repr(value).removesuffix(".0") if isinstance(value, float) else str(value)
