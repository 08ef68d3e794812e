"""The rows of a text file, whatever separates its cells."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from derive.errors import InputError
from derive.tables import limits
from derive.tables.header import SEARCHED_ROWS, Match, Row, best_match
from derive.tables.layout import Grid
from derive.tables.numeric import Notation

_DELIMITERS = "\t;,|"
_NO_DELIMITER = "\x1e"
_SAMPLE_LENGTH = 65_536
_PIECE_LENGTH = 65_536
_DECLARATION = re.compile(r'"?sep=([^"\w\r\n])"?[,;\t ]*(?:\r\n?|\n)', re.I)
_LINE_END = re.compile(r"\r\n?|\n")
_CODE_FENCE = "```"
_QUOTED = re.compile(r'"[^"]*"')
_QUOTED_AND_SPACED = re.compile(r'^"[^"\n]*"(?: "[^"\n]*")+ *\r?$', re.M)
_NUMBER_AND_SPACED = re.compile(r" -?[0-9][0-9.,]*(?:\s|$)")
_DECIMAL_AND_SPACED = re.compile(r"[0-9]\.[0-9]+ +\S|\S +-?[0-9]+\.[0-9]")


def text_grid(text: str, source: str, expect: Sequence[str], decimal: str | None) -> Grid:
    if "\0" in text:
        raise InputError("has a NUL byte, so it is no text table; save it as CSV or xlsx", source)
    text = text.lstrip("\ufeff").rstrip("\x1a")
    if text.startswith(_CODE_FENCE):  # the opening one is passed over as a title
        text = text.rstrip().removesuffix(_CODE_FENCE)
    if declared := _DECLARATION.match(text):  # Excel hides this line, so it has no row number
        text, delimiter = text[declared.end() :], declared[1]
    else:
        lines = islice(io.StringIO(text[:_SAMPLE_LENGTH], newline=""), SEARCHED_ROWS)
        delimiter = _delimiter("".join(lines), expect)
    return Grid(
        source,
        _rows(text, delimiter, source),
        Notation(decimal, usual="," if delimiter == ";" else "."),
        # Unquoted and with commas, a cell too many is more likely a decimal comma than a row name.
        row_names=delimiter != "," or text.startswith('"'),
        spaced=delimiter == " ",
    )


def _delimiter(sample: str, expect: Sequence[str]) -> str:
    """The one that yields the expected names; failing that, the one that gives regular rows."""
    unquoted = _QUOTED.sub("", sample)
    present = [delimiter for delimiter in _DELIMITERS if delimiter in unquoted]
    # A header of one cell ties under every delimiter, and then the cells under it stay whole.
    matches = {d: _match(sample, d, expect)[:2] for d in [_NO_DELIMITER, *present]}
    if any(names for names, _ in matches.values()):
        return max(matches, key=matches.__getitem__)
    if _is_spaced(sample, expect, bool(present)):
        return " "
    if len(present) < 2:
        return present[0] if present else _NO_DELIMITER
    import clevercsv

    dialect = clevercsv.Detector().detect(sample, delimiters=present)
    return (dialect and dialect.delimiter) or present[0]


def _match(sample: str, delimiter: str, expect: Sequence[str]) -> Match:
    lines = io.StringIO(sample, newline="")
    return best_match(list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True)), expect)


def _is_spaced(sample: str, expect: Sequence[str], has_delimiter: bool) -> bool:
    """Whether spaces part the cells, as R's write.table has it, and not the words of names."""
    return bool(
        _QUOTED_AND_SPACED.search(sample)
        or (not has_delimiter and _DECIMAL_AND_SPACED.search(sample))
        or (_match(sample, " ", expect).names > 1 and _NUMBER_AND_SPACED.search(sample))
    )


def _rows(text: str, delimiter: str, source: str) -> Iterator[Row]:
    lines: Iterable[str] = chain.from_iterable(_pieces(text, source))
    if delimiter == " ":
        lines = map(str.strip, lines)
    number = 1
    try:
        for row in csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True):
            if len(row) > limits.COLUMNS:
                raise limits.past(limits.COLUMNS, "columns", f"{source}, row {number}")
            yield row
            number += 1
    except csv.Error as error:
        cause = 'has a quote that does not close its cell; in a quoted cell, write each " as ""'
        if "field limit" in str(error):
            cause = (
                f"has a cell past the limit of {limits.CELL_LENGTH:,} characters, or an open quote"
            )
        raise InputError(cause, f"{source}, row {number}") from None


def _pieces(text: str, source: str) -> Iterator[io.StringIO]:
    """Whole lines, a piece at a time: StringIO takes four bytes for each character."""
    start = 0
    while start < len(text):
        line_end = _LINE_END.search(text, start + _PIECE_LENGTH)
        end = line_end.end() if line_end else len(text)
        if end - start > _PIECE_LENGTH + limits.LINE_LENGTH:
            raise limits.past(limits.LINE_LENGTH, "characters in a line", source)
        yield io.StringIO(text[start:end], newline="")
        start = end
