"""How large a table may be."""

from derive.errors import InputError
from derive.files import MEGABYTE

ROWS = 2_000_000
COLUMNS = 2_000
CELLS = 40_000_000
CELL_LENGTH = 32_767  # as in Excel
DIGITS = 40
EXPONENT = 100
FILE_SIZE = 150 * MEGABYTE
# A worksheet is held whole in memory, with every empty cell up to its last row and column.
UNPACKED_WORKBOOK_SIZE = 250 * MEGABYTE
WORKSHEET_CELLS = 6_000_000


def check_shape(rows: int, columns: int, place: str) -> None:
    for count, limit, what in (
        (rows, ROWS, "rows"),
        (columns, COLUMNS, "columns"),
        (rows * columns, CELLS, "cells"),
    ):
        if count > limit:
            raise InputError(f"has more {what} than the limit of {limit:,}", place)
