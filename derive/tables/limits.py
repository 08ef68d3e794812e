"""How large a table may be."""

from derive.errors import InputError
from derive.files import MEGABYTE

ROWS = 2_000_000
COLUMNS = 16_384  # as in Excel
CELL_LENGTH = 32_767  # as in Excel
LINE_LENGTH = 1_000_000
CELLS = 40_000_000
DIGITS = 40
EXPONENT = 100
FILE_SIZE = 150 * MEGABYTE
UNPACKED_WORKBOOK_SIZE = 250 * MEGABYTE
# A worksheet is held whole in memory, with every empty cell up to its last row and column.
WORKSHEET_CELLS = 10_000_000


def past(limit: int, things: str, place: str) -> InputError:
    return InputError(f"has more than the limit of {limit:,} {things}", place)


def check(count: int, limit: int, things: str, place: str) -> None:
    if count > limit:
        raise past(limit, things, place)
