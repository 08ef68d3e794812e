"""The rows of a text file, whatever separates its cells."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from derive.errors import InputError
from derive.tables import limits
from derive.tables.header import SEARCHED_ROWS, Row, best_match, filled
from derive.tables.layout import Grid
from derive.tables.numeric import Notation

_DELIMITERS = "\t;,|"
_NO_DELIMITER = "\x1f"
_SAMPLE_LENGTH = 65_536
_PIECE_LENGTH = 2**20
_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t ]*(?:\r\n?|\n)', re.I)
_QUOTED = re.compile(r'"[^"]*"')
_QUOTED_AND_SPACED = re.compile(r'^"[^"\n]*"(?: "[^"\n]*")+ *\r?$', re.M)
_DECIMAL_AND_SPACED = re.compile(r"[0-9]\.[0-9]+ +\S|\S +-?[0-9]+\.[0-9]")


def text_grid(text: str, source: str, expect: Sequence[str], decimal: str | None) -> Grid:
    if "\0" in text:
        raise InputError("is not a text table or a workbook; save it as CSV or xlsx", source)
    text = text.lstrip("\ufeff").rstrip("\x1a")
    if declared := _DECLARATION.match(text):  # Excel hides this line, so it has no row number
        text, delimiter = text[declared.end() :], declared[1]
    else:
        delimiter = _delimiter(text[:_SAMPLE_LENGTH], expect)
    notation = Notation(decimal, usual="," if delimiter == ";" else ".")
    # Unquoted and with commas, a cell too many is more likely a decimal comma than a row name.
    row_names = delimiter != "," or text.startswith('"')
    return Grid(source, _rows(text, delimiter, source), notation, row_names)


def _delimiter(sample: str, expect: Sequence[str]) -> str:
    """The one that yields the expected names; failing that, the one that gives regular rows."""
    unquoted = _QUOTED.sub("", sample)
    present = [delimiter for delimiter in _DELIMITERS if delimiter in unquoted]
    matches = {d: _match(sample, d, expect) for d in [*present, _NO_DELIMITER]}
    best = max(matches.values())
    if _is_spaced(sample, expect, best[0], bool(present)):
        return " "
    if best[0]:
        return max(matches, key=matches.__getitem__)
    if len(present) < 2:
        return present[0] if present else _NO_DELIMITER
    import clevercsv

    lines = "".join(islice(_lines(sample), SEARCHED_ROWS))
    dialect = clevercsv.Detector().detect(lines, delimiters=present)
    return str(dialect and dialect.delimiter) if dialect and dialect.delimiter else present[0]


def _match(sample: str, delimiter: str, expect: Sequence[str]) -> tuple[int, int]:
    """How many expected names the best row has, and how many cells."""
    lines = islice(_lines(sample), SEARCHED_ROWS)
    rows = list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True))
    count, index = best_match(rows, expect)
    # Splitting a header that has no such delimiter would only split the cells under it.
    return count, (len(filled(rows[index])) if count else 0) * 2 + (delimiter == _NO_DELIMITER)


def _is_spaced(sample: str, expect: Sequence[str], rival: int, has_delimiter: bool) -> bool:
    """Whether spaces part the cells, as R's write.table has it, and not the words of names."""
    if _QUOTED_AND_SPACED.search(sample):
        return not rival
    if _match(sample, " ", expect)[0] > max(1, rival) and not rival:
        return any(map(str.isdigit, sample))
    return not rival and not has_delimiter and bool(_DECIMAL_AND_SPACED.search(sample))


def _lines(text: str) -> Iterator[str]:
    """Lines, a piece at a time: StringIO takes four bytes for each character."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + _PIECE_LENGTH) + 1 or len(text)
        yield from io.StringIO(text[start:end], newline="")
        start = end


def _rows(text: str, delimiter: str, source: str) -> Iterator[Row]:
    lines: Iterable[str] = map(str.strip, _lines(text)) if delimiter == " " else _lines(text)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    number = 0
    try:
        for number, row in enumerate(reader, 1):  # noqa: B007
            yield row
    except csv.Error as error:
        cause = (
            f"a cell is longer than the limit of {limits.CELL_LENGTH:,} characters, or a quote is not closed"
            if "field limit" in str(error)
            else 'a quote is not closed; in a quoted cell, write each " as ""'
        )
        raise InputError(cause, f"{source}, row {number + 1}") from None
